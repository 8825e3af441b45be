#include "report/digest.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "support/format.h"
#include "support/strings.h"

namespace structlayout::report {
namespace {

using Group = std::vector<const Change*>;

struct Level {
  std::size_t drawings;
  std::size_t lines;  // Under each entry.
  std::size_t names;
};
constexpr Level kWhole{SIZE_MAX, SIZE_MAX - 1, SIZE_MAX};
constexpr std::array kLevels{Level{3, 24, 24}, Level{1, 12, 12}, Level{0, 6, 8}, Level{0, 2, 4},
                             Level{0, 0, 2}};

// First the same words about several declarations, then the same kind of change within one.
std::vector<Group> groups_of(const ChangesReport& report) {
  using Key = std::tuple<Impact, Breaks, std::string_view, std::string_view, std::string_view,
                         std::vector<std::string>>;
  const auto same_words = [](const Change& c) {
    return Key(c.impact, c.breaks, c.code, c.noun, c.message, c.targets);
  };
  const auto same_subject = [](const Change& c) {
    const bool brief = c.code == "version-changed" || c.code == "respelled" || c.code == "private-changed";
    return Key(c.impact, c.breaks, c.code, brief ? std::string_view() : c.title, {}, c.targets);
  };
  std::map<Key, std::size_t> counts;
  for (const Change& change : report.changes) ++counts[same_words(change)];
  std::vector<Group> groups;
  std::map<Key, std::size_t> known;
  for (const Change& change : report.changes) {
    if (change.is_addition() && !report.list_added) continue;
    // The gate has joined these already, and given each its own command.
    const bool is_question = change.impact == Impact::breaking && change.breaks == Breaks::possibly;
    std::size_t at = groups.size();
    if ((report.question == ChangesReport::Question::abi && !change.is_addition() && !is_question) ||
        change.code == "not-exported")
      at = known.try_emplace(counts[same_words(change)] > 1 ? same_words(change) : same_subject(change), at)
               .first->second;
    (at == groups.size() ? groups.emplace_back() : groups[at]).push_back(&change);
  }
  return groups;
}

template <typename Name>
std::string listed(const Group& group, std::size_t most, const Name& name, const char* separator = ", ") {
  std::vector<std::string> names;
  for (const Change* change : std::span(group).first(std::min(group.size(), most)))
    names.push_back(std::invoke(name, *change));
  return join(names, separator) + (group.size() > most ? text(" and {} more", group.size() - most) : "");
}

std::string plural(std::size_t count, const std::string& noun) {
  return noun == "class" && count != 1 ? text("{} classes", count) : counted(count, noun);
}

std::string headline_of(const Group& group, const Level& level) {
  const Change& first = *group.front();
  const auto all_share = [&](auto part) {
    return std::ranges::all_of(group, [&](const Change* each) { return each->*part == first.*part; });
  };
  if (all_share(&Change::title))
    return text("{}: {}", first.title, listed(group, level.names, &Change::message, "; "));
  if (all_share(&Change::message))
    return text("{}: {} ({})", plural(group.size(), all_share(&Change::noun) ? first.noun : "declaration"),
                first.message, listed(group, level.names, &Change::subject));
  const char* what = first.code == "version-changed"
                         ? "a new version"
                         : (first.code == "respelled" ? "respelled" : "private, and unused by inline code");
  Group declarations = group;  // A record has a change for each of its members.
  declarations.erase(std::ranges::unique(declarations, {}, &Change::title).begin(), declarations.end());
  return text("{}: {} ({})", plural(declarations.size(), "declaration"), what,
              listed(declarations, level.names, &Change::subject));
}

DigestEntry entry_of(const Group& group, const Level& level, const ChangesReport& report) {
  const Change& first = *group.front();
  DigestEntry entry{&first, headline_of(group, level)};
  if (std::string on = on_targets(first.targets, report.targets); !on.empty())
    entry.headline += text(" ({})", on);
  if (report.question == ChangesReport::Question::lint) append(entry.headline, " [{}]", first.code);
  Change together{.targets = first.targets};
  for (const Change* change : level.lines == 0 ? Group{} : group) {
    const std::string of =
        change->title == first.title && group.back()->title == first.title ? "" : change->title + ": ";
    for (const Effect& effect : change->effects)
      together.effects.push_back({of + effect.text, effect.targets});
  }
  entry.details = effect_lines(together, level.lines);
  for (const MemberOnTargets& sighting :
       std::span(first.member_on_targets).first(std::min(first.member_on_targets.size(), level.lines)))
    entry.details.push_back(text("`{}` on {}", sighting.facts, join(sighting.targets, ", ")));
  if (!first.fix.empty() &&
      (level.lines != 0 || &first == &report.changes.front() || first.fix != (&first - 1)->fix))
    entry.details.push_back("fix: " + first.fix);
  return entry;
}

std::string additions_of(const Changes& changes) {
  std::map<std::string, Group> by_noun;
  for (const Change& change : changes) {
    if (change.is_addition()) by_noun[change.code == "added" ? change.noun : "enumerator"].push_back(&change);
  }
  std::vector<std::string> parts;
  parts.reserve(by_noun.size());
  for (const auto& [noun, group] : by_noun) {
    const bool few = group.size() <= 2 && noun != "enumerator";
    parts.push_back(plural(group.size(), noun) +
                    (few ? text(" ({})", listed(group, 2, &Change::subject)) : ""));
  }
  return parts.empty() ? "" : text("Added: {}. --list-added lists them.", join(parts, ", "));
}

// Returns how many of the groups fit.
std::size_t fill(const std::vector<Group>& groups, const Level& level, const ChangesReport& report,
                 const DigestFormat& format, std::string& out) {
  out.clear();
  std::size_t used = 0;
  std::size_t drawings = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    DigestEntry entry = entry_of(groups[i], level, report);
    const bool grave = entry.first->impact == Impact::breaking || groups.size() == 1 || format.room == 0;
    // Nothing moves when a member is appended, so two drawings would add nothing to the words.
    entry.drawn =
        grave && !entry.first->growth && !entry.first->panels.empty() && drawings++ < level.drawings;
    const std::string piece = format.render(entry);
    used += format.measure(piece);
    if (format.room != 0 && used > format.room) return i;
    out += piece;
  }
  return groups.size();
}

}  // namespace

Digest digest_of(const ChangesReport& report, const DigestFormat& format) {
  const std::vector<Group> groups = groups_of(report);
  Digest digest;
  std::size_t shown = 0;
  for (const Level& level : format.room == 0 ? std::span(&kWhole, 1) : std::span<const Level>(kLevels)) {
    shown = fill(groups, level, report, format, digest.entries);
    if (shown == groups.size()) break;
  }
  if (std::string added = report.list_added ? "" : additions_of(report.changes); !added.empty())
    digest.closing.push_back(std::move(added));
  std::size_t left = 0;
  for (const Group& group : std::span(groups).subspan(shown)) left += group.size();
  if (left != 0)
    digest.closing.push_back(
        text("Not shown: {}. --max-lines=0 and --format=json give all.", counted(left, "more change")));
  return digest;
}

}  // namespace structlayout::report
