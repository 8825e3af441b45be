#include "binary/dwarf/units.h"

#include <llvm/Demangle/Demangle.h>

#include "binary/dwarf/source_files.h"
#include "model/file_kind.h"

namespace structlayout::binary::dwarf {
namespace {

using namespace llvm::dwarf;  // NOLINT(*-using-namespace)

SourceLanguage language_of(std::uint64_t language) {
  constexpr std::uint64_t kCxx23 = 0x3A;
  constexpr std::uint64_t kC23 = 0x3E;
  if (language == DW_LANG_Mips_Assembler) return SourceLanguage::assembly;
  if (language == kC23 || language == DW_LANG_OpenCL) return SourceLanguage::c;
  if (language == kCxx23 || language == DW_LANG_ObjC_plus_plus) return SourceLanguage::cxx;
  if (language == DW_LANG_Rust) return SourceLanguage::rust;
  if (language == DW_LANG_Go) return SourceLanguage::go;
  const llvm::StringRef name = LanguageString(language);
  if (name.starts_with("DW_LANG_Fortran")) return SourceLanguage::fortran;
  if (name.starts_with("DW_LANG_C_plus_plus")) return SourceLanguage::cxx;
  return name.rtrim("0123456789") == "DW_LANG_C" || language == DW_LANG_ObjC ? SourceLanguage::c
                                                                             : SourceLanguage::other;
}

// DW_AT_alignment is of version 5. Since GCC 7 and Clang 10 it is written under the earlier ones too.
bool states_alignments(llvm::StringRef producer, unsigned version) {
  if (version >= 5) return true;
  const bool gcc = producer.starts_with("GNU C");
  llvm::StringRef release =
      gcc ? producer.drop_front(4).split(' ').second : producer.split("clang version ").second;
  unsigned major = 0;
  return !release.consumeInteger(10, major) && major >= (gcc ? 7 : 10) &&
         !producer.contains("-gstrict-dwarf");
}

}  // namespace

RecordLanguage OpenUnit::record_language() const {
  if (language == SourceLanguage::rust) return RecordLanguage::rust;
  if (language == SourceLanguage::go) return RecordLanguage::go;
  return language == SourceLanguage::fortran ? RecordLanguage::fortran : RecordLanguage::c;
}

bool OpenUnit::lacks_types() const {
  const Entry& root = entries.root();
  if (is_skeleton() || entries.any_has({At::type, At::prototyped, At::byte_size, At::import})) return false;
  // Full debug information has no type either, if the unit has only functions such as `void f()`.
  const llvm::StringRef producer = entries.string(root, At::producer);
  if (producer.starts_with("GNU C"))
    return (producer.contains(" -g1") || producer.contains(" -ggdb1") || !producer.contains(" -g")) &&
           entries.any_has({At::name});
  return producer.contains("clang version") && root.has(At::code) && !entries.any_has({At::file});
}

OpenUnit& Units::open(const Header& header, const OpenUnit* user) {
  if (OpenUnit* known = by_header_.lookup(&header)) return *known;
  std::shared_ptr<const Abbreviations>& table =
      abbreviations_[{header.file, header.abbreviations, header.params.Version, header.params.AddrSize,
                      header.params.Format}];
  if (!table) table = std::make_shared<const Abbreviations>(header);
  OpenUnit& unit = units_.emplace_back(OpenUnit{Entries(header, table)});
  by_header_[&header] = &unit;
  const Entry& root = unit.entries.root();
  if (user != nullptr) {
    if (user->is_skeleton()) unit.skeleton = user;
    unit.language = user->language;
    unit.states_alignments = user->states_alignments;
    unit.by_gcc = user->by_gcc;
    unit.folder = user->folder;
    unit.name = user->name;
  }
  if (root.has(At::language)) unit.language = language_of(root.number(At::language));
  if (root.has(At::producer) || header.params.Version >= 5)
    unit.states_alignments =
        states_alignments(unit.entries.string(root, At::producer), header.params.Version);
  unit.by_gcc |= unit.entries.string(root, At::producer).starts_with("GNU C");
  unit.by_iar = unit.entries.string(root, At::producer).starts_with("IAR ");
  if (root.has(At::folder)) unit.folder = unit.entries.string(root, At::folder);
  graph_.unit_files.insert(last_name(unit.entries.string(root, At::name)));
  if (root.has(At::name)) {
    // rustc adds "/@/" and the name of a part of the crate.
    const llvm::StringRef source = llvm::StringRef(unit.entries.string(root, At::name)).split("/@/").first;
    unit.name = graph_.add_unit(graph_.save(FileName{unit.folder, {}, source}.path()));
  }
  if (const FileKind kind = kind_of_file(unit.entries.string(root, At::name));
      kind.is_known && kind.is_header && !unit.by_gcc)
    unit.own_file = graph_.add_file({unit.folder, {}, unit.entries.string(root, At::name)});
  return unit;
}

const std::vector<Landmark>& Units::landmarks(OpenUnit& unit) {
  if (!unit.landmarks) {
    unit.landmarks = unit.entries.find_landmarks(unit.has_scopes());
    std::ranges::copy_if(*unit.landmarks, std::back_inserter(unit.nested), &Landmark::scope);
  }
  return *unit.landmarks;
}

const Landmark* Units::nested_landmark(OpenUnit& unit, const Entry& entry) {
  landmarks(unit);
  const auto mark = std::ranges::lower_bound(unit.nested, entry.at, {}, &Landmark::at);
  return mark == unit.nested.end() || mark->at != entry.at ? nullptr : &*mark;
}

Ref Units::follow(OpenUnit& unit, const Entry& entry, At which) {
  if (!entry.has(which)) return {};
  const Header* header = &unit.entries.header();
  std::uint64_t offset = entry[which].number;
  const auto enter = [&](const File& file) {
    header = &file.unit_at(offset);
    offset -= header->begin - header->section;
  };
  switch (entry[which].form) {
    case DW_FORM_ref1:
    case DW_FORM_ref2:
    case DW_FORM_ref4:
    case DW_FORM_ref8:
    case DW_FORM_ref_udata: break;
    case DW_FORM_ref_addr: enter(*header->file); break;
    case DW_FORM_ref_sup4:
    case DW_FORM_ref_sup8:
    case DW_FORM_GNU_ref_alt: enter(header->file->supplement()); break;
    case DW_FORM_ref_sig8:
      header = &header->file->type_unit(offset);
      offset = header->type_offset;
      break;
    default: throw corrupt(unit.path(), "a type in its DWARF is not a reference");
  }
  if (std::cmp_less(offset, header->first - header->begin) ||
      std::cmp_greater_equal(offset, header->end - header->begin))
    throw corrupt(unit.path(), "its DWARF refers to an entry that is not there");
  if (header == &unit.entries.header()) return {&unit, header->begin + offset};
  if (reach_ == Reach::one_unit && !header->file->is_split()) throw Entangled{};
  return {&open(*header, &unit), header->begin + offset};
}

Ref Units::read(Ref ref, Entry& entry) {
  for (int step = 0; step < 2; ++step) {
    ref.unit->entries.read(ref.at, entry);
    if (entry.shape == nullptr) break;
    if (!entry.has(At::signature)) return ref;
    ref = follow(*ref.unit, entry, At::signature);
  }
  throw corrupt(ref.unit->path(), "its DWARF refers to an entry that is not there");
}

std::string Units::function_name(Ref function) {
  const Depth depth(depth_, function.unit->path());
  Entry entry;
  OpenUnit& unit = *read(function, entry).unit;
  if (entry.has(At::linkage_name)) return llvm::demangle(unit.entries.string(entry, At::linkage_name));
  for (const At link : {At::specification, At::origin}) {
    if (entry.has(link)) return function_name(follow(unit, entry, link));
  }
  return std::string(unit.entries.string(entry, At::name)) + "()";
}

std::string_view Units::prefix_of(Ref scope) {
  if (const auto known = prefixes_.find(scope.at); known != prefixes_.end()) return known->second;
  Entry entry;
  const Ref real = read(scope, entry);
  const std::string name = entry.tag() == DW_TAG_subprogram
                               ? function_name(real)
                               : std::string(name_of(*real.unit, entry).qualified);
  if (entry.tag() == DW_TAG_namespace && entry.flag(At::is_inline)) graph_.inline_namespaces.insert(name);
  return prefixes_[scope.at] = graph_.save((name.empty() ? "(unnamed)" : name) + "::");
}

Units::Name Units::name_of(OpenUnit& unit, const Entry& entry) {
  const Depth depth(depth_, unit.path());
  if (entry.has(At::specification)) {  // It is defined outside its scope.
    Entry declaration;
    const Ref ref = follow(unit, entry, At::specification);
    ref.unit->entries.read(ref.at, declaration);
    if (declaration.shape != nullptr) return name_of(*ref.unit, declaration);
  }
  std::string_view name = unit.entries.string(entry, At::name);
  if (name.empty() && entry.tag() == DW_TAG_namespace) name = "(anonymous namespace)";
  // Old GCCs give nameless types a name of their own.
  if (name.starts_with("._") || name.starts_with("<anonymous") || name.starts_with("$_")) name = {};
  // Clang's -gsimple-template-names leaves the arguments out of the name.
  if (unit.language == SourceLanguage::cxx && !unit.by_gcc && is_record(entry.tag()) && !name.empty() &&
      !name.ends_with('>')) {
    if (const std::string arguments = arguments_of_(unit, entry); !arguments.empty())
      name = graph_.save(llvm::Twine(name) + arguments);
  }
  const Landmark* mark = nested_landmark(unit, entry);
  if (mark == nullptr) return {name};
  if (name.empty() || !unit.has_scopes()) return {name, mark->local};
  return {graph_.save(llvm::Twine(prefix_of({&unit, mark->scope})) + name), mark->local};
}

void Units::locate(OpenUnit& unit, const Entry& entry, Node& node) {
  node.unit = unit.name;
  node.line = entry.number(At::line);
  node.column = entry.number(At::column);
  node.file = unit.own_file;
  if (!entry.has(At::file)) return;
  if (!unit.files) {
    const Entries& owner = unit.skeleton != nullptr ? unit.skeleton->entries : unit.entries;
    const auto [table, added] = tables_.try_emplace(
        {owner.header().file, owner.header().lines + owner.root().number(At::lines), unit.folder});
    auto& [first, count] = table->second;
    for (const FileName& file : added ? source_files(owner, unit.folder) : std::vector<FileName>()) {
      const std::uint32_t id = graph_.add_file(file);
      if (count++ == 0) first = id;
    }
    unit.files = table->second;
  }
  if (entry.number(At::file) < unit.files->second) node.file = unit.files->first + entry.number(At::file);
}

}  // namespace structlayout::binary::dwarf
