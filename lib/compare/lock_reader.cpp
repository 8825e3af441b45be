// A lock may come from anyone, so each value's type and range is checked before it is used.
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#include <algorithm>

#include "compare/lock.h"
#include "model/files.h"
#include "model/format.h"

namespace structlayout {
namespace {

using Json = rapidjson::Value;
constexpr const char* kRestore =
    "restore it from version control, or write it again with `structlayout lock`";

// An object of the lock, as it is for one of `count` targets.
class Fields {
 public:
  Fields(const Json& object, const std::string& path, unsigned index = 0, unsigned count = 1)
      : object_(object), path_(path), index_(index), count_(count) {
    require(object.IsObject(), "an entry");
  }

  void require(bool holds, std::string_view what) const {
    if (!holds)
      throw Error("lock", {path_}, text("the lock is damaged: {} is missing or not valid", what), kRestore);
  }
  bool has(const char* key) const { return object_.HasMember(key); }

  std::string word(const char* key) const {
    const Json* value = find(key);
    return value == nullptr ? std::string() : as_word(*value, key);
  }
  std::uint64_t number(const char* key, std::uint64_t most = Bits::kMost) const {
    const Json* value = find(key);
    require(value == nullptr || (value->IsUint64() && value->GetUint64() <= most), key);
    return value == nullptr ? 0 : value->GetUint64();
  }
  bool truth(const char* key, bool usual = false) const {
    const Json* value = find(key);
    require(value == nullptr || value->IsBool(), key);
    return value == nullptr ? usual : value->GetBool();
  }
  std::optional<Align> align(const char* key, std::uint64_t most) const {
    const std::uint64_t bytes = number(key, most);
    require(bytes == 0 || std::has_single_bit(bytes), key);
    return bytes == 0 ? std::nullopt : std::optional(Align{bytes});
  }
  std::span<const Json> list(const char* key) const {
    const auto found = object_.FindMember(key);
    if (found == object_.MemberEnd()) return {};
    require(found->value.IsArray(), key);
    return {found->value.Begin(), found->value.End()};
  }
  std::vector<std::string> words(const char* key) const {
    std::vector<std::string> out;
    for (const Json& each : list(key)) out.push_back(as_word(each, key));
    return out;
  }
  Fields inner(const Json& object) const { return {object, path_, index_, count_}; }

 private:
  const Json* find(const char* key) const {
    const auto found = object_.FindMember(key);
    if (found == object_.MemberEnd()) return nullptr;
    if (!found->value.IsArray()) return &found->value;
    require(found->value.Size() == count_, key);
    return &found->value[index_];
  }
  std::string as_word(const Json& value, const char* key) const {
    require(value.IsString(), key);
    return value.GetString();
  }

  const Json& object_;
  const std::string& path_;
  unsigned index_;
  unsigned count_;
};

Declaration::Kind kind_named(const Fields& entry) {
  const std::string name = entry.word("kind");
  auto kind = Declaration::Kind::struct_kind;
  for (; name != to_string(kind); kind = static_cast<Declaration::Kind>(static_cast<int>(kind) + 1)) {
    entry.require(kind != Declaration::Kind::macro, "kind");
  }
  return kind;
}

Declaration declaration_in(const Fields& entry) {
  Declaration made{.kind = kind_named(entry),
                   .name = entry.word("name"),
                   .aliases = entry.words("aliases"),
                   .place = {entry.word("file")},
                   .type = entry.word("type"),
                   .form = entry.word(entry.has("value") ? "value" : "form"),
                   .linkage = entry.word("linkage"),
                   .size = from_bytes(entry.number("size", limits::kObjectBytes)),
                   .align = entry.align("align", std::uint64_t{1} << 32),
                   .pack = entry.align("pack", 16),
                   .packed = entry.truth("packed"),
                   .big_endian = entry.truth("big_endian"),
                   .trivial_for_calls = entry.truth("trivial_for_calls", true),
                   .pod = entry.truth("pod", true),
                   .virtuals = entry.words("virtuals")};
  entry.require(made.is_record() || !made.form.empty(), "form");
  if (entry.has("named_by")) {
    const auto* naming = std::ranges::find(kLockNamings, entry.word("named_by"));
    entry.require(naming != kLockNamings.end(), "named_by");
    made.naming = static_cast<Record::Naming>(naming - kLockNamings.begin());
  }
  Bits end;
  made.members.reserve(entry.list("members").size());
  for (const Json& each : entry.list("members")) {
    const Fields member = entry.inner(each);
    const Bits offset = end + Bits{member.number("skip")} - Bits{member.number("back", end.count)};
    made.members.push_back({member.word("name"), member.word("type"),
                            member.word(made.is_record() ? "form" : "value"), offset,
                            Bits{member.number("bits")}, member.truth("bit_field")});
    end = made.members.back().end();
    entry.require(end <= made.size, "the size of " + made.name);
  }
  return made;
}

LockSettings settings_in(const Fields& top) {
  top.require(top.word("abi").empty() || compiler_named(top.word("abi")), "abi");
  top.require(top.word("fail_on") == "breaking" || top.word("fail_on") == "review", "fail_on");
  return {top.words("inputs"),
          top.words("exclude"),
          top.word("abi"),
          top.align("pack", 16),
          top.words("flags"),
          top.word("compile_commands"),
          top.words("records"),
          top.truth("all"),
          {top.words("extensible"), top.words("ignore")},
          top.word("fail_on") == "review" ? Impact::review : Impact::breaking};
}

Error syntax_error(std::string_view bytes, const rapidjson::Document& document, const std::string& path) {
  const auto place = [&](std::size_t offset) {
    return Place{path, static_cast<unsigned>(std::ranges::count(bytes.substr(0, offset), '\n') + 1)};
  };
  if (const std::size_t marker = bytes.find("<<<<<<< "); marker != std::string_view::npos) {
    return {"lock", place(marker), "the lock holds an unresolved merge conflict",
            "take either side, then run `structlayout check --update`"};
  }
  const bool cut = bytes.find(kLockSchema) != std::string_view::npos && !trimmed(bytes).ends_with("]\n}") &&
                   !trimmed(bytes).ends_with("]\r\n}");
  return {"lock", place(document.GetErrorOffset()),
          cut || trimmed(bytes).empty()
              ? "the lock is truncated"
              : text("this is not a lock: {}", rapidjson::GetParseError_En(document.GetParseError())),
          kRestore};
}

void check_version(const rapidjson::Document& document, const std::string& path) {
  const std::string schema = document.IsObject() ? Fields(document, path).word("schema") : "";
  if (!schema.starts_with(kLockSchema))
    throw Error("lock", {path}, "this is not a lock", "make one with `structlayout lock`");
  const std::string version = schema.substr(kLockSchema.size());
  if (version == std::to_string(kLockVersion)) return;
  throw Error("lock", {path},
              text("the lock has format version {}, which is newer than this structlayout's {}", version,
                   kLockVersion),
              "upgrade structlayout");
}

}  // namespace

Lock parse_lock(std::string_view bytes, const std::string& path) {
  bytes = without_bom(bytes);
  rapidjson::Document document;
  if (document.Parse<rapidjson::kParseIterativeFlag>(bytes.data(), bytes.size()).HasParseError())
    throw syntax_error(bytes, document, path);
  check_version(document, path);
  const Fields top(document, path);
  Lock lock{settings_in(top), top.words("headers")};
  const std::vector<std::string> targets = top.words("targets");
  top.require(!targets.empty() && targets.size() <= 256, "targets");
  top.require(!lock.settings.inputs.empty(), "inputs");
  top.require(!top.list("declarations").empty(), "declarations");
  for (const std::string& target : targets) lock.surfaces.push_back({target});
  for (const Json& each : top.list("declarations")) {
    const Fields entry = top.inner(each);
    const std::vector<std::string> own = entry.words("targets");
    const std::vector<std::string>& on = own.empty() ? targets : own;
    for (unsigned i = 0; i < on.size(); ++i) {
      const auto surface = std::ranges::find(lock.surfaces, on[i], &Surface::target);
      top.require(surface != lock.surfaces.end(), "targets");
      surface->declarations.push_back(declaration_in({each, path, i, static_cast<unsigned>(on.size())}));
    }
  }
  return lock;
}

}  // namespace structlayout
