#include "project/ide/project_build.h"

#include <algorithm>
#include <set>

#include "project/compilers.h"
#include "project/flag_doubts.h"
#include "support/format.h"
#include "support/fs.h"
#include "support/paths.h"

namespace structlayout::project {

ProjectBuild::ProjectBuild(IdeProject project, std::string path, bool asked)
    : entries_(std::move(project.entries)), path_(std::move(path)), asked_(asked) {
  for (Diagnostic& part : project.unread_parts) add_once(unread_parts_, std::move(part));
  if (entries_.empty() && !unread_parts_.empty()) {
    const Diagnostic& why = unread_parts_.front();
    throw Error(kProjectCode, why.place, why.message, why.next_step);
  }
  if (entries_.empty()) {
    throw Error(kProjectCode, {path_}, "this project compiles no C or C++ source",
                "name another project, or another configuration with --config");
  }
  // A project that CMake wrote names its files by their whole paths.
  std::vector<BuiltFile> files;
  for (const ProjectEntry& entry : entries_) {
    if (is_windows_path(entry.source)) files.push_back({"", entry.source});
  }
  root_ = find_moved_root(files, fs::path(absolute_path(path_)).parent_path().generic_string());
  root_.made_on_windows = true;
  for (const ProjectEntry& entry : entries_) sources_.push_back(root_.local(entry.source));
  for (const std::string& source : std::set(project.cuda_sources.begin(), project.cuda_sources.end()))
    other_sources_.push_back({root_.local(source), "CUDA"});
}

BuildCommand ProjectBuild::command(std::size_t entry) const {
  const ProjectEntry& listed = entries_.at(entry);
  const auto locate = [&](const std::string& path) { return root_.local(project_path(listed.folder, path)); };
  Words words = with_response_files(listed.words, Quoting::windows, locate, {path_});
  BuildCommand command = read_command(
      words, {.folder = listed.folder, .root = root_, .place = {path_}, .has_inputs = true, .asked = asked_});
  // The IDE's compiler is not the program of that name on our PATH.
  std::erase_if(command.flags, [](const Flag& flag) { return flag.name == kBuiltBy; });
  command.language = listed.language;
  if (command.compiler == Compiler::msvc && listed.language == Language::cxx)
    command.flags.insert(command.flags.begin(), {"-std=", "c++14"});  // cl's default.
  if (!listed.target.empty()) {
    command.target = listed.target;
    command.processor_assumed = false;
  }
  if (!root_.to.empty()) {
    command.notes.push_back(
        {Severity::note,
         "moved-root",
         {path_},
         text("the project was made in another folder, so {}/ is read as {}/", root_.from, root_.to),
         "if that is not the same tree, generate the project here"});
  }
  command.doubts = listed.doubts;
  command.made_on_windows = true;
  command.words = std::move(words);
  return command;
}

}  // namespace structlayout::project
