#include "support/sandbox.h"

#include <sys/wait.h>
#include <filesystem>
#include <fstream>

#include "model/files.h"
#include "model/format.h"

namespace structlayout {
namespace {

namespace fs = std::filesystem;

void append_offsets(const rapidjson::Value& record, std::string& out) {
  for (const auto& field : record["fields"].GetArray()) {
    if (field.HasMember("fields")) append_offsets(field, out);
    if (field["name"].IsNull() || field["bit_offset"].GetUint64() == 0) continue;
    append(out, " {}@{}", field["name"].GetString(), field["bit_offset"].GetUint64());
  }
}

}  // namespace

rapidjson::Document Outcome::json() const {
  rapidjson::Document document;
  if (document.Parse<rapidjson::kParseValidateEncodingFlag>(out.c_str()).HasParseError()) {
    throw std::runtime_error("not JSON: " + out.substr(0, 500) + err);
  }
  return document;
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit " << outcome.exit << "\n"
                << outcome.out.substr(0, 4000) << outcome.err.substr(0, 4000);
}

Sandbox::Sandbox() : root_((fs::temp_directory_path() / "structlayout-test-XXXXXX").string()) {
  if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

void Sandbox::write(const std::string& name, std::string_view contents) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << contents;
}

std::string Sandbox::read(const std::string& name) const { return read_file(path(name), UINT32_MAX); }

Outcome Sandbox::shell(const std::string& command) const {
  const std::string script = text("cd '{}' && PATH='{}':$PATH && (\n{}\n) </dev/null >.out 2>.err", root_,
                                  fs::path(STRUCTLAYOUT_BINARY).parent_path().string(), command);
  const int status = std::system(script.c_str());  // NOLINT(*-command-processor): a shell is the point.
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

bool is_installed(const std::string& name) {
  return name.starts_with('/') ? fs::exists(name) : Sandbox().shell("command -v " + name).exit == 0;
}

const rapidjson::Value& element_with(const rapidjson::Value& array, const char* key,
                                     const std::string& value) {
  for (const auto& element : array.GetArray()) {
    if (element[key] == value.c_str()) return element;
  }
  throw std::runtime_error(text("nothing has the {} {}", key, value));
}

std::string shape(std::string_view source, const std::string& arguments) {
  const Sandbox box;
  box.write("s.h", source);
  const Outcome outcome = box.run("s.h -r s --format=json " + arguments);
  if (outcome.exit != 0) return outcome.err;
  const rapidjson::Document document = outcome.json();
  const rapidjson::Value& record = document["results"][0]["records"][0];
  std::string out = text("{}/{}", record["size"].GetUint64(), record["align"].GetUint64());
  append_offsets(record, out);
  return out;
}

}  // namespace structlayout
