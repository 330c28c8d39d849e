#include "app/sweep/wording.h"

#include <algorithm>

#include "app/common/reproduce.h"
#include "lib/base/numbers.h"

namespace tilecalc::app {
namespace {

std::string title_of(std::string_view label, const Tally::Entry& entry, const Space& space) {
  const std::string count = entry.points > 0 ? count_of(entry.points, "point") : "only between the points";
  return fmt::format("{}: {}; smallest at {}", label, count, space.text_of(entry.smallest.point));
}

}  // namespace

PointGroup host_failure_group(Hazard hazard, const Tally::Entry& entry, const Space& space) {
  Case request;
  space.fill(entry.smallest.point, request);
  return {.title = title_of(to_text(hazard), entry, space),
          .message = entry.smallest.failure,
          .command = reproducing_command(request, nullptr)};
}

std::vector<GroupList> groups_of(const Tally& tally, const Space& space, const RunOptions* run) {
  std::vector<GroupList> lists;
  const auto add = [&](std::string_view heading, bool is_bad, const auto& listing, const RunOptions* run_again,
                       const auto& describe) {
    lists.push_back({.heading = heading, .is_bad = is_bad, .groups = {}});
    for (const auto& [kind, entry] : listing) {
      TiledPoint tiled{.space = space, .point = entry->smallest.point};
      tiled.tile_case();
      const auto [label, message] = describe(kind, entry->smallest, tiled.result);
      lists.back().groups.push_back({.title = title_of(label, *entry, space),
                                     .message = message,
                                     .command = reproducing_command(tiled.request, run_again)});
    }
  };
  using LabelAndMessage = std::pair<std::string, std::string>;
  add("Strategies", false, tally.choices(), nullptr,
      [](const StrategyAndKey& choice, const PointSummary& /*summary*/, const Result& /*result*/) {
        return LabelAndMessage(to_text(choice), "");
      });
  add("Warnings", true, tally.warnings(), nullptr,
      [](Tally::WarningKind kind, const PointSummary& /*summary*/, const Result& result) {
        // The warning may be missing now, since an operator that keeps state can answer differently a second time.
        const auto warning = std::ranges::find(result.warnings, kind.first, &Warning::hazard);
        return LabelAndMessage(fmt::format("{} in {}", kind.first, kind.second),
                               warning != result.warnings.end() ? warning->message.text() : "");
      });
  add("Failed runs", true, tally.failed_runs(), run,
      [](std::string_view strategy, const PointSummary& summary, const Result& /*result*/) {
        return LabelAndMessage(strategy, summary.failure);
      });
  add("Rejections", false, tally.rejections(), nullptr,
      [](std::string_view /*pattern*/, const PointSummary& /*summary*/, const Result& result) {
        return LabelAndMessage("rejected", result.accepted() ? "" : result.reason.text());
      });
  lists.push_back({.heading = "Crashes and timeouts", .is_bad = true, .groups = {}});
  for (const auto& [kind, entry] : tally.host_failures()) {
    lists.back().groups.push_back(host_failure_group(kind.first, *entry, space));
  }
  std::erase_if(lists, [](const GroupList& list) { return list.groups.empty(); });
  return lists;
}

std::string sweep_title(const Space& space, std::span<const AxisText> axes) {
  const Case& specimen = space.specimen();
  std::vector<std::string> ranges;
  for (const auto& [name, values] : axes) ranges.push_back(fmt::format("{}={}", name, values));
  return printable(fmt::format("{}{}{}{}: {} of {}", specimen.name, specimen.name.empty() ? "" : ": ",
                               specimen.op->name, index_of(axes, "platform") ? "" : " on " + specimen.platform.name,
                               count_of(space.size(), "point"), join(ranges, " ")));
}

Row interval_header(const Axis& axis) { return {axis.name(), "strategy", "block dim", "fullest memory", "warnings"}; }

Row interval_row(const Interval& interval, const Axis& axis) {
  const PointStatistics& statistics = interval.statistics;
  Row row = {range_text(axis.text_of(interval.first), axis.text_of(interval.last)), to_text(interval.choice), "", "",
             problems_text(statistics)};
  if (statistics.unsound > 0 && statistics.unsound < statistics.points) {
    row[4] += fmt::format(" ({} of {})", statistics.unsound, statistics.points);
  }
  if (statistics.unsound == 0 && statistics.points > 0 && !row[4].empty()) row[4] += " (at an end)";
  if (statistics.block_dim.is_empty()) return row;
  row[2] = range_text(std::to_string(statistics.block_dim.least), std::to_string(statistics.block_dim.most));
  if (statistics.fill.is_empty()) return row;
  row[3] = fmt::format("{} {}", statistics.fullest,
                       range_text(percent_text(statistics.fill.least), percent_text(statistics.fill.most)));
  return row;
}

std::string problems_text(const PointStatistics& statistics) {
  Names problems = hazard_names(statistics.hazards);
  if (statistics.has_failed_run) problems.emplace_back("failed run");
  return join(problems, ", ");
}

std::string range_text(const std::string& first, const std::string& last) {
  return first == last ? first : fmt::format("{}..{}", first, last);
}

}  // namespace tilecalc::app
