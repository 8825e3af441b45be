// C code is unread if it is in a file that no unit included, in a branch that every unit skipped, or in a
// macro that no unit expanded or that unread code names. So are the arguments of a macro that has an unread
// definition too. Code in any other language is always unread.
#include "usage/tree/mentions.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "model/file_kind.h"
#include "support/format.h"
#include "support/names.h"
#include "support/paths.h"
#include "usage/tree/macros.h"
#include "usage/tree/other_languages.h"

namespace structlayout::usage {
namespace {

using WordRole = RecordWord::Role;
using Sight = SourceTree::Sight;

// What a word says of one of the sought records.
struct Lead {
  std::size_t record;
  WordRole role;
  bool direct;  // It is the record's own word, and not that of a record which holds it.
  Location scope;
  unsigned scope_end = 0;

  bool is_type() const { return role == WordRole::tag || role == WordRole::alias; }
};

// A branch may hold only part of a statement, such as one row of a table. The whole statement is then unread.
std::size_t statement_start(const std::vector<Word>& words, std::size_t begin, std::size_t end) {
  std::vector<std::string_view> code;
  for (std::size_t at = begin; at < end; ++at) {
    if (words[at].directive == 0 || words[at].text == "include") code.push_back(words[at].text);
  }
  std::size_t start = begin;
  while (start != 0 && words[start - 1].directive != 0) --start;
  if (code.empty() || start == 0) return begin;
  const bool continues = is_listed("= , ( return", words[start - 1].text) || code.front() == "{" ||
                         std::ranges::count(code, ";") == 0;
  while (continues && start != 0 && (words[start - 1].text != ";" || words[start - 1].directive != 0))
    --start;
  return continues ? start : begin;
}

bool is_unread(unsigned line, const Program::Coverage* coverage) {
  return coverage == nullptr || std::ranges::any_of(coverage->skipped, [&](const auto& branch) {
           return branch.first <= line && line <= branch.second;
         });
}

bool is_expanded(const std::vector<Word>& words, const Macro& macro, const Program::Coverage* coverage) {
  return coverage != nullptr && coverage->expanded_macros.contains(words[macro.name].line);
}

// The place after the parenthesis that closes the one at `open`.
std::size_t after_parentheses(const std::vector<Word>& words, std::size_t open) {
  for (int depth = 0; open < words.size();) {
    depth += static_cast<int>(words[open].text == "(") - static_cast<int>(words[open].text == ")");
    ++open;
    if (depth == 0) break;
  }
  return open;
}

class MentionSearch {
 public:
  MentionSearch(const std::vector<Sought>& records, const Program& program, SourceTree& tree)
      : records_(records), program_(program), tree_(tree), found_(records.size()) {
    for (std::size_t i = 0; i < records.size(); ++i) add_record(i);
  }

  std::vector<std::optional<Obstacle>> run() {
    for (const SourceTree::File& file : tree_.files()) {
      if (file.kind != TextKind::c_family) continue;
      const std::string contents = tree_.contents(file);
      const std::vector<Word> words = words_in_text(contents, TextKind::c_family);
      const Program::Coverage* coverage = program_.coverage_of(file.identity);
      for (const Macro& macro : macros_in(words)) {
        if (coverage != nullptr) add_macro_name(file, words, macro);
        if (is_expanded(words, macro, coverage))
          expanded_[std::string(words[macro.name].text)].insert(&file - tree_.files().data());
        if (is_unread(words[macro.name].line, coverage) && hands_on_parameter(words, macro))
          redefined_.emplace(words[macro.name].text);
      }
    }
    const OtherLanguages others(descriptions_);
    for (std::size_t index = 0; index < tree_.files().size(); ++index) {
      const SourceTree::File& file = tree_.files()[index];
      const Program::Coverage* coverage = program_.coverage_of(file.identity);
      const std::string contents = tree_.contents(file);
      const bool is_c = file.kind == TextKind::c_family || coverage != nullptr;
      const std::vector<Word> words = words_in_text(contents, is_c ? TextKind::c_family : file.kind);
      if (is_c) search_c(index, words, coverage);
      if (coverage != nullptr) continue;
      for (auto& [record, cause] : others.search(file, words)) note(record, std::move(cause));
    }
    while (!to_search_again_.empty()) {
      const std::size_t index = to_search_again_.extract(to_search_again_.begin()).value();
      const SourceTree::File& file = tree_.files()[index];
      const std::string contents = tree_.contents(file);
      search_c(index, words_in_text(contents, TextKind::c_family), program_.coverage_of(file.identity));
    }
    return std::move(found_);
  }

 private:
  void add_record(std::size_t index) {
    const Program::Joined& record = program_.entities[records_[index].record];
    RecordDescription& description = descriptions_.emplace_back();
    for (const Entity::Member& member : record.members) description.members.push_back(member.key);
    for (const EntityId each : program_.with_holders(records_[index].record)) {
      for (const auto& [word, role, scope, scope_end] : program_.entities[each].words) {
        const Lead& lead =
            leads_[word].emplace_back(Lead{index, role, each == records_[index].record, scope, scope_end});
        if (lead.is_type()) (lead.direct ? description.names : description.holders).push_back(word);
        if (!lead.is_type() && role != WordRole::member && scope_end == 0)
          description.symbols.push_back(word);
      }
    }
    for (const Carrier& each : records_[index].carriers) {
      const std::string& name = each.member.empty() ? program_.entities[each.entity].name : each.member;
      carriers_[name.substr(name.rfind(':') + 1)].emplace_back(index, each);
    }
    sights_.push_back(&tree_.sight_of(records_[index].file));
  }

  // A macro that names a type is another name for that type.
  void add_macro_name(const SourceTree::File& file, const std::vector<Word>& words, const Macro& macro) {
    std::vector<Lead> named;
    for (std::size_t i = macro.body; i < macro.end; ++i) {
      const auto leads = leads_.find(std::string(words[i].text));
      if (leads == leads_.end() || (i + 1 < macro.end && words[i + 1].text == "*")) continue;
      std::ranges::copy_if(leads->second, std::back_inserter(named), [&](const Lead& lead) {
        return lead.is_type() && lead.scope_end == 0 && is_used_as_type(words, i, lead, file);
      });
    }
    // The scope's end marks a macro, which does not lend its name to further macros.
    for (const Lead& lead : named)
      leads_[std::string(words[macro.name].text)].push_back(
          {lead.record, WordRole::alias, lead.direct, {}, 1});
  }

  void note(std::size_t record, Obstacle cause) {
    if (!found_[record]) found_[record] = std::move(cause);
  }

  static std::string_view word_at(const std::vector<Word>& words, std::size_t at) {
    return at < words.size() ? words[at].text : "";
  }
  static bool selects(std::string_view word) { return word == "." || word == "->"; }

  // In C, only `struct` makes a tag a type.
  static bool is_used_as_type(const std::vector<Word>& words, std::size_t at, const Lead& lead,
                              const SourceTree::File& file) {
    const std::string_view before = word_at(words, at - 1);
    if (selects(before) || selects(word_at(words, at + 1))) return false;
    return lead.role == WordRole::alias || before == "struct" || before == "union" ||
           kind_of_file(file.path).language != Language::c;
  }

  // Code that only selects a member of an object, tests the object, or hands it to a function that we have
  // read, does not depend on the order.
  bool is_used_whole(const std::vector<Word>& words, std::size_t at, const Lead& lead,
                     std::string_view callee) const {
    // Within a method, a member needs no object before it.
    const bool bare_member =
        word_at(words, at - 1) == "&" || (word_at(words, at + 1) == "=" && word_at(words, at + 2) == "{");
    if (selects(word_at(words, at - 1)) ? lead.role != WordRole::member
                                        : lead.role == WordRole::member && !bare_member)
      return false;
    std::size_t next = at + 1;
    for (int depth = 0; word_at(words, next) == "[" || (depth > 0 && next < words.size()); ++next)
      depth += static_cast<int>(words[next].text == "[") - static_cast<int>(words[next].text == "]");
    std::size_t first = at;
    while (first >= 2 && selects(words[first - 1].text)) first -= 2;
    const std::string_view before = word_at(words, first - 1);
    const std::string_view after = word_at(words, next);
    const bool builds_element =
        word_at(words, next + 2) == "(" &&
        (word_at(words, next + 3) == "{" || word_at(words, next + 1).starts_with("emplace"));
    if (selects(after) && builds_element) return true;
    if (selects(after))
      return lead.direct && before == "&" && word_at(words, first - 2) != "&" &&
             !selects(word_at(words, next + 2));
    if (before == "!" || ((callee == "if" || callee == "while") && before != ")")) return false;
    const auto known = leads_.find(std::string(callee));
    return known == leads_.end() || (after != "," && after != ")") ||
           std::ranges::none_of(known->second, [&](const Lead& each) {
             return each.record == lead.record && each.role == WordRole::parameter;
           });
  }

  bool is_mention(std::size_t index, const std::vector<Word>& words, std::size_t at, const Lead& lead,
                  std::string_view callee) const {
    const SourceTree::File& file = tree_.files()[index];
    const Sight sight = (*sights_[lead.record])[index];
    const bool in_header = program_.entities[records_[lead.record].record].in_header;
    if (lead.is_type()) {
      if (!is_used_as_type(words, at, lead, file)) return false;
      if (sight != Sight::none) return true;
      // Without the definition, code can only point to the record, or define a namesake.
      const std::string_view after = word_at(words, at + 1);
      return in_header && after != "{" && after != ";" && (file.may_include_any || !file.has_includes) &&
             program_.coverage_of(file.identity) == nullptr;
    }
    if (lead.scope_end != 0) {
      if (program_.files[lead.scope.file].identity != file.identity || words[at].line < lead.scope.line ||
          words[at].line > lead.scope_end)
        return false;
    } else if (sight == Sight::none || (sight == Sight::included && lead.role == WordRole::member)) {
      return false;
    }
    if (lead.role == WordRole::parameter)
      return word_at(words, at + 1) == "(" && word_at(words, at + 2) == "{";
    return is_used_whole(words, at, lead, callee);
  }

  // `#define POOL_INIT { 4, 65536, 30 }` names no type.
  void check_list(std::size_t index, const std::vector<Word>& words, const Macro& macro) {
    const std::size_t values =
        positional_values(std::span(words).subspan(macro.body, macro.end - macro.body));
    if (values < 2) return;
    const std::string name = without_style(words[macro.name].text);
    const bool braced = words[macro.end - 1].text == "}";
    for (std::size_t i = 0; i < records_.size(); ++i) {
      const RecordDescription& record = descriptions_[i];
      const bool named = std::ranges::any_of(record.names, [&](const std::string& each) {
        return name.find(without_style(each.ends_with("_t") ? each.substr(0, each.size() - 2) : each)) !=
               std::string::npos;
      });
      const bool beside =
          tree_.files()[index].identity == records_[i].file && (braced || values == record.members.size());
      const bool fits = (*sights_[i])[index] == Sight::includes && braced && values == record.members.size();
      if (beside || fits || (named && (*sights_[i])[index] != Sight::none))
        note(i, {text("the macro `{}`, which the build does not expand, may initialise it by position",
                      words[macro.name].text),
                 {tree_.files()[index].path, words[macro.name].line}});
    }
  }

  // A member that is only set or compared gives no address away. `==` and `!=` are two words each.
  static bool is_read(const std::vector<Word>& words, std::size_t at) {
    return word_at(words, at + 1) != "=" && word_at(words, at + 1) != "!";
  }

  // Whether this use of its name may get at the address that the carrier holds.
  bool taps(const Carrier& tapped, std::size_t index, const std::vector<Word>& words, std::size_t at) {
    const SourceTree::File& file = tree_.files()[index];
    const Program::Joined& carrier = program_.entities[tapped.entity];
    const SourceFile& home = program_.files[carrier.where.file];
    const bool selected = selects(word_at(words, at - 1));
    if (carrier.kind == Entity::Kind::record) {
      // Within a method, a member needs no object before it.
      return (selected || kind_of_file(file.path).language != Language::c) && is_read(words, at) &&
             (tree_.sight_of(home.identity)[index] != Sight::none ||
              (carrier.in_header && file.may_include_any));
    }
    const bool is_private = carrier.id.find('@') != std::string::npos && !kind_of_file(home.path).is_header;
    if (is_private && home.identity != file.identity) return false;
    if (carrier.kind == Entity::Kind::function && tapped.gives_out) return true;
    if (selected) return false;
    return carrier.kind == Entity::Kind::variable ||
           (word_at(words, at + 1) == "(" && word_at(words, after_parentheses(words, at + 1)) == "{");
  }

  // Unread code can read a variable or a member that holds a record's address, call a function that gives it
  // out, or give another body to a function that takes it.
  void check_carriers(std::size_t index, const std::vector<Word>& words, std::size_t at, const char* unread) {
    const auto carriers = carriers_.find(std::string(words[at].text));
    if (carriers == carriers_.end()) return;
    for (const auto& [record, carrier] : carriers->second) {
      if (!taps(carrier, index, words, at)) continue;
      const bool is_function = program_.entities[carrier.entity].kind == Entity::Kind::function;
      note(record, {text("{} {} `{}`, which {} its address", unread,
                         is_function && !carrier.gives_out ? "also defines" : "uses", words[at].text,
                         is_function && carrier.gives_out ? "gives out" : "is given"),
                    {tree_.files()[index].path, words[at].line}});
    }
  }

  // The build has seen what a macro does where the build expands it, but not what it does in unread code.
  void check_macro(const std::vector<Word>& words, std::size_t at) {
    const auto macro = expanded_.find(std::string(words[at].text));
    if (macro == expanded_.end() || is_listed("ifdef ifndef undef defined", word_at(words, at - 1))) return;
    if (named_by_unread_.insert(macro->first).second)
      to_search_again_.insert(macro->second.begin(), macro->second.end());
  }

  void search_c(std::size_t index, const std::vector<Word>& words, const Program::Coverage* coverage) {
    const char* whole = coverage == nullptr ? "a file that was not read" : nullptr;
    std::vector<const char*> unread(words.size(), whole);
    for (const auto& [first, last] :
         coverage != nullptr ? coverage->skipped : decltype(coverage->skipped)()) {
      const std::size_t begin = std::ranges::lower_bound(words, first, {}, &Word::line) - words.begin();
      const std::size_t end = std::ranges::upper_bound(words, last, {}, &Word::line) - words.begin();
      for (std::size_t at = statement_start(words, begin, end); at < end; ++at)
        unread[at] = "an inactive #if branch";
    }
    for (const Macro& macro : macros_in(words)) {
      unread[macro.name] = nullptr;
      const bool expanded = is_expanded(words, macro, coverage);
      if (expanded && !named_by_unread_.contains(words[macro.name].text)) continue;
      const std::span parameters = std::span(words).subspan(macro.name + 1, macro.body - macro.name - 1);
      for (std::size_t i = macro.name + 1; i < macro.end; ++i) {
        if (unread[i] == nullptr)
          unread[i] =
              expanded ? "a macro, where unread code expands it," : "a macro that the build does not expand";
        if (std::ranges::count(parameters, words[i].text, &Word::text) != 0) unread[i] = nullptr;
      }
      if (!expanded) check_list(index, words, macro);
    }
    std::vector<std::string_view> callees{""};
    for (std::size_t at = 0; at < words.size(); ++at) {
      // The parts of a header's name are no identifiers.
      if (words[at].text == "include" && words[at].directive != 0) {
        while (at + 1 < words.size() && words[at + 1].directive == words[at].directive) ++at;
        continue;
      }
      if (words[at].text == "(") callees.push_back(word_at(words, at - 1));
      if (words[at].text == ")" && callees.size() > 1) callees.pop_back();
      if (!words[at].is_name()) continue;
      const bool is_argument = unread[at] == nullptr && words[at].directive == 0 &&
                               redefined_.contains(callees.back()) &&
                               is_listed(", )", word_at(words, at + 1));
      if (is_argument) unread[at] = "another definition of this macro";
      if (unread[at] == nullptr) continue;
      check_macro(words, at);
      check_carriers(index, words, at, unread[at]);
      const auto leads = leads_.find(std::string(words[at].text));
      if (leads == leads_.end()) continue;
      for (const Lead& lead : leads->second) {
        if (!found_[lead.record] && is_mention(index, words, at, lead, is_argument ? "" : callees.back()))
          note(lead.record, {text("{} uses it{}", unread[at],
                                  lead.direct && lead.is_type() && lead.scope_end == 0
                                      ? ""
                                      : text(", through `{}`", words[at].text)),
                             {tree_.files()[index].path, words[at].line}});
      }
    }
  }

  const std::vector<Sought>& records_;
  const Program& program_;
  SourceTree& tree_;
  std::unordered_map<std::string, std::vector<Lead>> leads_;
  std::unordered_map<std::string, std::vector<std::pair<std::size_t, Carrier>>>
      carriers_;  // With the record.
  std::set<std::string, std::less<>>
      redefined_;  // The macros of which an unread definition hands on an argument.
  std::unordered_map<std::string, std::set<std::size_t>> expanded_;  // The files that define each such macro.
  std::set<std::string, std::less<>> named_by_unread_;               // Of those macros.
  std::set<std::size_t> to_search_again_;
  // These three are by record.
  std::vector<RecordDescription> descriptions_;
  std::vector<const std::vector<Sight>*> sights_;
  std::vector<std::optional<Obstacle>> found_;
};

}  // namespace

std::vector<std::optional<Obstacle>> find_unread_mentions(const std::vector<Sought>& records,
                                                          const Program& program, SourceTree& tree) {
  return records.empty() ? std::vector<std::optional<Obstacle>>()
                         : MentionSearch(records, program, tree).run();
}

}  // namespace structlayout::usage
