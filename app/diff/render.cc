#include "app/diff/render.h"

#include <algorithm>

#include "app/common/markdown.h"
#include "app/common/reproduce.h"
#include "app/common/result_text.h"
#include "lib/analysis/diff/differences.h"

namespace tilecalc::app {
namespace {

using Lines = std::vector<std::string>;

std::optional<std::string> cause_of(const ChangeKind& kind, const ChangedCase& changed) {
  if (kind.type == ChangeKind::Type::kRunNewlyFails && !changed.run_failure.empty()) return changed.run_failure;
  for (const Warning& warning : changed.warnings) {
    if (to_text(warning.hazard) == kind.first) return warning.message.text();
  }
  return std::nullopt;
}

/// Gives the cause of a new finding, and then the differences, starting with those of this kind.
Lines details_of(const ChangeKind& kind, const ChangedCase& changed, size_t most) {
  Lines lines;
  if (const auto cause = cause_of(kind, changed)) lines.push_back(*cause);
  const auto is_of_kind = [&](const Difference& each) { return each.key.starts_with(key_of(kind)); };
  std::vector<Difference> differences;
  std::ranges::copy_if(changed.differences, std::back_inserter(differences), is_of_kind);
  std::ranges::remove_copy_if(changed.differences, std::back_inserter(differences), is_of_kind);
  const size_t shown = std::min(differences.size(), most - lines.size());
  for (const Difference& difference : std::span(differences).first(shown)) lines.push_back(change_text(difference));
  if (shown < differences.size()) lines.push_back(fmt::format("and {} more", differences.size() - shown));
  return lines;
}

std::string command_of(const ChangeKind& kind, const ChangedCase& changed, const DiffFrame& frame) {
  if (key_of(kind).starts_with("explain")) return explaining_command(changed.request);
  return reproducing_command(changed.request, key_of(kind).starts_with("run") ? frame.run : nullptr);
}

std::string smallest_text(const ChangedCase& changed) {
  const std::string name = printable(changed.request.name);
  if (changed.point.empty()) return name.empty() ? title_of(changed.request) : name;
  return name.empty() ? changed.point : fmt::format("{} of {}", changed.point, name);
}

/// Returns text such as "3 of 512 points differ".
std::string diff_headline(const Diff& diff, const DiffFrame& frame) {
  return fmt::format("{} of {} differ{}", diff.differing(), count_of(diff.points(), frame.noun),
                     diff.differing() == 1 ? "s" : "");
}

}  // namespace

std::string diff_text(const Diff& diff, const DiffFrame& frame, const Console& console) {
  constexpr size_t kMostDetails = 8;
  constexpr size_t kLongestDetail = 400;
  Sheet sheet(console);
  sheet.add_heading(diff_headline(diff, frame));
  sheet.add("first", printable(frame.first));
  sheet.add("second", printable(frame.second));
  std::string text = sheet.text();
  for (const auto& [key, group] : diff.groups()) {
    const auto& [kind, op] = key;
    const std::string title = printable(fmt::format("{}: {}", op, kind));
    text +=
        fmt::format("\n{}: {}; smallest {} {}\n", console.styled(kind.is_bad() ? Style::kBad : Style::kHeading, title),
                    count_of(group.points, frame.noun), group.smallest->point.empty() ? "is" : "at",
                    smallest_text(*group.smallest));
    if (group.points > 1 && !group.values.empty()) text += fmt::format("  at {}\n", group.values);
    for (const std::string& line : details_of(kind, *group.smallest, kMostDetails)) {
      text += fmt::format("  {}\n", shortened(printable(line), kLongestDetail));
    }
    text += fmt::format("  {}\n", console.styled(Style::kFaint, command_of(kind, *group.smallest, frame)));
  }
  return frame.notes.empty() ? text : fmt::format("{}\n{}\n", text, join(frame.notes, "\n"));
}

std::string diff_markdown(const Diff& diff, const DiffFrame& frame) {
  constexpr size_t kMostGroups = 12;
  constexpr size_t kMostDetails = 3;
  constexpr size_t kLongestCell = 120;
  constexpr size_t kLongestCommand = 400;
  const auto code = [&](std::string_view text) { return markdown_code(shortened(text, kLongestCell)); };
  std::string text = fmt::format("### tilecalc diff: {}\n\nFrom {} to {}.\n", diff_headline(diff, frame),
                                 code(frame.first), code(frame.second));
  std::vector<Row> rows = {{"change", fmt::format("{}s", frame.noun), "smallest", "there"}};
  std::string commands;
  for (const auto& [key, group] : diff.groups()) {
    if (rows.size() > kMostGroups) break;
    const auto& [kind, op] = key;
    const std::string title = code(fmt::format("{}: {}", op, kind));
    rows.push_back({kind.is_bad() ? fmt::format("**{}**", title) : title, std::to_string(group.points),
                    code(smallest_text(*group.smallest)),
                    join(details_of(kind, *group.smallest, kMostDetails), "<br>", code)});
    const std::string command = printable(command_of(kind, *group.smallest, frame));
    const std::string item = fmt::format("- {}\n", markdown_code(command));
    if (command.size() <= kLongestCommand && commands.find(item) == std::string::npos) commands += item;
  }
  if (rows.size() > 1) text += '\n' + markdown_table(rows);
  if (const size_t more = diff.groups().size() - (rows.size() - 1); more > 0) {
    text +=
        fmt::format("\nThe text form lists {} of change beside these.\n", count_of(static_cast<int64_t>(more), "kind"));
  }
  if (!commands.empty()) text += fmt::format("\nThese give the smallest cases on the second side:\n\n{}", commands);
  for (const std::string& note : frame.notes) text += fmt::format("\n{}\n", note);
  return text;
}

}  // namespace tilecalc::app
