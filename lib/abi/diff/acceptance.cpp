#include "abi/diff/acceptance.h"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "abi/diff/differ.h"
#include "support/format.h"
#include "support/names.h"
#include "support/strings.h"

namespace structlayout::abi {
namespace {

using Keys = std::set<std::string>;

bool is_question(const Change& change) {
  return change.impact == Impact::breaking && change.breaks == Breaks::possibly;
}

std::string options_for(const char* option, const Keys& keys) {
  std::vector<std::string> words;
  for (const std::string& key : keys) words.push_back(text("{}={}", option, shell_word(key)));
  return join(words, " ");
}

// When the user may settle the change.
const char* condition_for(const Change& change) {
  if (is_question(change)) return "if that is safe";
  return change.code == "virtual-appended"
             ? "if no code outside the library derives from this class"
             : "if only the library allocates this record, or callers state its size";
}

std::string settling_text(const Change& change, const Keys& keys, const std::string& check) {
  const std::string for_good = options_for(change.growth ? "--extensible" : "--ignore", keys);
  const char* condition = condition_for(change);
  if (check.empty()) return text("{}, pass `{}`", condition, for_good);
  if (change.growth)
    return text("{}, run `{} {} {} --reason=TEXT`", condition, check, for_good,
                options_for("--accept", keys));
  return text("{}, accept it; adding {} settles it for good: `{} {} --reason=TEXT`", condition,
              keys.size() == 1 ? text("`{}`", for_good) : "`--ignore=NAME`", check,
              options_for("--accept", keys));
}

void join_into(Change& first, const Change& other) {
  const auto add = [&](const Change& each) {
    first.subjects.push_back(each.subject);
    first.effects.push_back({text("{}: {}", each.title, each.message), each.targets});
  };
  if (first.subjects.empty()) add(Change(first));
  add(other);
}

// The other enumerators keep their old values, so that their changes are still reported.
void take_enumerators(ApiSymbol& locked, const Side& now, const Keys& keys) {
  std::vector<const Declaration*> found = now.named(locked.name, locked.kind);
  for (const Enumerator& each : locked.enumerators) {
    if (found.empty()) found = now.named(each.name, locked.kind);
  }
  const auto is_taken = [&](const Enumerator& each) { return keys.contains(each.name); };
  std::vector<Enumerator> taken =
      found.empty() ? std::vector<Enumerator>() : as_symbol(*found.front()).enumerators;
  if (std::ranges::none_of(locked.enumerators, is_taken) && std::ranges::none_of(taken, is_taken)) return;
  for (const Enumerator& was : locked.enumerators) {
    if (is_taken(was)) continue;
    const auto same = std::ranges::find(taken, was.name, &Enumerator::name);
    (same != taken.end() ? *same : taken.emplace_back()) = was;
  }
  locked.enumerators = std::move(taken);
}

void take_declarations(Surface& locked, const Surface& now, const Keys& keys) {
  const auto is_taken = [&](const Declaration& each) { return keys.contains(std::string(each.handle())); };
  std::erase_if(locked.records, is_taken);
  std::erase_if(locked.symbols, is_taken);
  const Side side(now);
  for (ApiSymbol& symbol : locked.symbols) {
    if (symbol.kind == Declaration::Kind::enumeration) take_enumerators(symbol, side, keys);
  }
  std::ranges::copy_if(now.records, std::back_inserter(locked.records), is_taken);
  std::ranges::copy_if(now.symbols, std::back_inserter(locked.symbols), is_taken);
  locked.sort_and_deduplicate();
}

// A declaration that was renamed, or whose parameters changed, has one key on each side.
void add_partners(const Surface& locked, const Surface& now, const Policy& policy, Keys& keys) {
  Differ differ(locked, now, policy);
  differ.run();
  const Keys given = keys;
  for (const Declaration* was : locked.declarations()) {
    const Declaration* partner = differ.partner(*was);
    if (partner == nullptr) continue;
    const Keys both{std::string(was->handle()), std::string(partner->handle())};
    if (given.contains(*both.begin()) || given.contains(*both.rbegin()))
      keys.insert(both.begin(), both.end());
  }
}

}  // namespace

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_:./-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string out = "'";
  for (const char c : word) out += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return out + '\'';
}

void ask_questions(Changes& changes, const std::string& check) {
  Changes out;
  std::vector<Keys> keys;
  std::map<std::tuple<std::string, bool, std::vector<std::string>>, std::size_t> alike;
  for (Change& change : changes) {
    const std::size_t at =
        is_question(change) && change.effects.empty()
            ? alike.try_emplace({change.code, change.growth, change.targets}, out.size()).first->second
            : out.size();
    if (at == out.size()) keys.emplace_back();
    keys[at].insert(change.key);
    if (at == out.size()) {
      out.push_back(std::move(change));
    } else {
      join_into(out[at], change);
    }
  }
  for (std::size_t i = 0; i < out.size(); ++i) {
    Change& change = out[i];
    if (is_question(change) || (change.growth && change.impact == Impact::breaking))
      change.fix = settling_text(change, keys[i], check);
    if (change.subjects.empty()) continue;
    append(change.message, ", and {} like it", counted(change.subjects.size() - 1, "change"));
    change.effects.erase(change.effects.begin());
  }
  changes = std::move(out);
}

std::set<std::string> keys_named_by(const std::vector<std::string>& globs, const Changes& changes,
                                    const std::vector<Surface>& locked, std::vector<std::string>& unmatched) {
  std::map<std::string_view, const LaidRecord*> records;
  for (const Surface& surface : locked) {
    for (const LaidRecord& record : surface.records) records.emplace(record.name, &record);
  }
  Keys keys;
  for (const std::string& glob : globs) {
    // The star in `f(char *)` is not meant to match `f(char *, int)`.
    const bool exact = std::ranges::count(changes, glob, &Change::key) != 0;
    const auto matches = [&](std::string_view name) {
      return exact ? name == glob : any_name_matches({glob}, std::string(name));
    };
    bool found = false;
    for (const Change& change : changes) {
      const auto record = records.find(change.subject);
      if (!matches(change.key) && !matches(change.subject) && !matches(without_parameters(change.subject)) &&
          (record == records.end() || std::ranges::none_of(record->second->aliases, matches)))
        continue;
      keys.insert(change.key);
      found = true;
    }
    if (!found) unmatched.push_back(glob);
  }
  return keys;
}

void accept_changes(std::vector<Surface>& locked, const std::vector<Surface>& now, std::set<std::string> keys,
                    const Policy& policy) {
  std::map<std::string, Impact> own_changes;  // The gravest change that each subject had by itself.
  for (const Change& change : diff(locked, now, policy))
    own_changes.try_emplace(change.subject, change.impact);
  for (std::size_t taken = 0; taken != keys.size();) {
    taken = keys.size();
    for (Surface& surface : locked) {
      const auto twin = std::ranges::find(now, surface.target, &Surface::target);
      if (twin == now.end()) continue;
      add_partners(surface, *twin, policy, keys);
      take_declarations(surface, *twin, keys);
    }
    for (const Change& change : diff(locked, now, policy)) {
      const auto own = own_changes.find(change.subject);
      if (own == own_changes.end() || (own->second != Impact::breaking && change.impact == Impact::breaking))
        keys.insert(change.key);
    }
  }
}

}  // namespace structlayout::abi
