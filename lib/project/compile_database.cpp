#include "project/compile_database.h"

#include <algorithm>
#include <set>

#include "project/compilers.h"
#include "project/source_language.h"
#include "support/files.h"
#include "support/format.h"
#include "support/fs.h"
#include "support/json_reader.h"
#include "support/names.h"
#include "support/strings.h"

namespace structlayout::project {
namespace {

Error unusable(const std::string& path, std::string_view why) {
  return {"compile-commands",
          {path},
          text("the compilation database cannot be used: {}", why),
          "generate it again"};
}

JsonDocument document_in(const std::string& path) {
  if (!fs::exists(path)) {
    throw Error("compile-commands", {path}, "there is no such compilation database",
                "make one with cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or with bear");
  }
  std::string bytes = read_file(path, std::uint64_t{1} << 30);
  // The entries that `clang -MJ` writes each end in a comma.
  std::string_view body = trimmed(bytes);
  if (body.ends_with(']') && trimmed(body.substr(0, body.size() - 1)).ends_with(','))
    bytes[bytes.rfind(',')] = ' ';
  try {
    return JsonDocument(bytes);
  } catch (const JsonError& error) {
    throw Error("compile-commands", {path, error.line},
                error.truncated ? "the compilation database is cut short"
                                : text("the compilation database is not JSON: {}", error.what()),
                "generate it again");
  }
}

std::string string_in(const JsonValue* value, std::string_view key, const std::string& path) {
  if (value == nullptr || !value->is_string()) throw unusable(path, text("an entry has no \"{}\"", key));
  return value->string();
}

// Where a command that precompiles a header puts the result, without its .gch or .pch.
std::string precompiled_path(const Words& words, const std::string& header) {
  const auto option = std::ranges::find(words, "-o");
  if (std::distance(option, words.end()) < 2) return header;
  return fs::path(*std::next(option)).replace_extension().generic_string();
}

}  // namespace

Quoting CompileDatabase::Entry::quoting() const {
  return quoting_of(arguments.empty() ? command : arguments.front(), folder);
}

Words CompileDatabase::Entry::words() const {
  return arguments.empty() ? split_command(command, quoting()) : arguments;
}

CompileDatabase::CompileDatabase(const std::string& location, bool asked)
    : asked_(asked),
      path_(fs::is_directory(location) ? (fs::path(location) / "compile_commands.json").string() : location) {
  const JsonDocument document = document_in(path_);
  if (!document.is_array()) throw unusable(path_, "it is not a list");
  if (document.items().empty()) throw unusable(path_, "it is empty");
  const std::string home = path_from("", fs::absolute(path_).parent_path().generic_string());
  std::vector<BuiltFile> files;
  std::set<std::string> others;
  PrecompiledHeaders precompiled;
  for (const JsonValue& item : document.items()) {
    Entry entry{.folder = path_from(home, string_in(item.find("directory"), "directory", path_))};
    std::string source = path_from(entry.folder, string_in(item.find("file"), "file", path_));
    if (const JsonValue* arguments = item.find("arguments"); arguments != nullptr && arguments->is_array()) {
      for (const JsonValue& word : arguments->items())
        entry.arguments.push_back(string_in(&word, "arguments", path_));
    } else {
      entry.command = string_in(item.find("command"), "command", path_);
    }
    const Words words = entry.words();
    if (words.empty()) throw unusable(path_, text("the command for {} is empty", source));
    // Some recorders also list the driver's run of its own front end.
    if (words.size() > 1 && words[1] == "-cc1") continue;
    const SourceLanguage language = language_of_source(words, source);
    if (!language.unreadable.empty() && others.insert(source).second)
      other_sources_.push_back({source, std::string(language.unreadable)});
    if (language.is_header) precompiled[path_from(entry.folder, precompiled_path(words, source))] = source;
    if (!language.readable) continue;
    files.push_back({entry.folder, std::move(source)});
    entries_.push_back(std::move(entry));
  }
  root_ = find_moved_root(files, home);
  root_.made_on_windows |=
      std::ranges::any_of(entries_, [](const Entry& entry) { return entry.quoting() == Quoting::windows; });
  for (const BuiltFile& file : files) sources_.push_back(root_.local(file.path));
  for (OtherSource& other : other_sources_) other.path = root_.local(other.path);
  for (const auto& [made, header] : precompiled) precompiled_[root_.local(made)] = root_.local(header);
}

BuildCommand CompileDatabase::command(std::size_t entry) const {
  const Entry& listed = entries_.at(entry);
  const auto locate = [&](const std::string& path) { return root_.local(path_from(listed.folder, path)); };
  Words words = with_response_files(listed.words(), listed.quoting(), locate, {path_});
  if (words.empty()) throw unusable(path_, "a command is empty");
  const std::string& source = sources_[entry];
  const SourceLanguage language = language_of_source(words, source);
  // To cl, a path such as /Users/me/a.c would be a flag.
  const std::string name = fs::path(source).filename().string();
  words.erase(std::remove_if(words.begin() + 1, words.end(),
                             [&](const std::string& word) {
                               return word.starts_with('/') && word.ends_with(name) && locate(word) == source;
                             }),
              words.end());
  BuildCommand command = read_command(words, {.folder = listed.folder,
                                              .root = root_,
                                              .place = {path_},
                                              .has_inputs = true,
                                              .precompiled = &precompiled_,
                                              .asked = asked_});
  if (language.named_by_flag || !command.language) command.language = language.readable;
  if (command.compiler == Compiler::msvc && command.language == Language::cxx)
    command.flags.insert(command.flags.begin(), {"-std=", "c++14"});  // cl's default.
  if (!root_.to.empty()) {
    command.notes.push_back(
        {Severity::note,
         "moved-root",
         {path_},
         text("the database was made in another folder, so {}/ is read as {}/", root_.from, root_.to),
         "if that is not the same tree, generate the database here"});
  }
  command.made_on_windows = root_.made_on_windows;
  command.words = std::move(words);
  return command;
}

}  // namespace structlayout::project
