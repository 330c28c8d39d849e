#include "app/sweep/wording.h"

#include <algorithm>

#include "app/common/estimate_text.h"
#include "app/common/reproduce.h"
#include "app/sweep/pattern.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"

namespace tilecalc::app {
namespace {

std::string title_of(std::string_view label, const Tally::Entry& entry, const Space& space) {
  const std::string count = entry.points > 0 ? count_of(entry.points, "point") : "only between the points";
  return fmt::format("{}: {}; smallest at {}", label, count, space.text_of(entry.smallest.point));
}

/// Describes the integers of an axis that is one range with gaps, as in "multiples of 16" or "powers of 2".
std::optional<std::string> spacing_text(const Axis& axis) {
  const auto& step = axis.step();
  if (!step) return std::nullopt;
  const auto* size = step->size.get_if<int64_t>();
  if (size == nullptr || *size == 1) return std::nullopt;
  int64_t first = axis.code_at(0);
  if (step->multiplies) {
    while (first % *size == 0) first /= *size;
    return first == 1 ? fmt::format("powers of {}", *size) : fmt::format("powers of {}, times {}", *size, first);
  }
  const int64_t remainder = (first % *size) + (first % *size < 0 ? *size : 0);
  return remainder == 0 ? fmt::format("multiples of {}", *size)
                        : fmt::format("multiples of {}, plus {}", *size, remainder);
}

}  // namespace

PointGroup host_failure_group(Hazard hazard, const Tally::Entry& entry, const Space& space) {
  Case request;
  space.fill(entry.smallest.point, request);
  return {.title = title_of(to_text(hazard), entry, space),
          .message = entry.smallest.failure,
          .command = reproducing_command(request, nullptr)};
}

std::string warning_label(const Tally::WarningKind& kind) {
  const auto& [hazard, strategy] = kind;
  return strategy.empty() ? std::string(to_text(hazard)) : fmt::format("{} in {}", hazard, strategy);
}

std::vector<PointGroup> assertion_groups(const Tally& tally, const Space& space, const Assertions& assertions,
                                         const RunOptions* run) {
  std::vector<PointGroup> groups;
  for (const auto& [index, entry] : tally.false_assertions()) {
    TiledPoint tiled{.space = space, .point = entry->smallest.point};
    tiled.tile_case();
    const Predicate& assertion = assertions[index];
    const std::vector<std::string>& kept = entry->smallest.false_values;
    groups.push_back({.title = title_of(fmt::format("'{}' is false", printable(assertion.text())), *entry, space),
                      .message = index < kept.size() ? kept[index] : assertion.values_text(tiled.view()),
                      .command = fmt::format("{} --assert {}",
                                             reproducing_command(tiled.request, assertion.reads_run() ? run : nullptr),
                                             printable(shell_quoted(assertion.text_at(tiled.view()))))});
  }
  return groups;
}

std::vector<GroupList> groups_of(const Tally& tally, const Space& space, const Assertions& assertions,
                                 const RunOptions* run) {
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
        return LabelAndMessage(warning_label(kind), warning != result.warnings.end() ? warning->message.text() : "");
      });
  for (const bool is_failing : {true, false}) {
    add(is_failing ? "Failures in the kernel" : "Warnings in the kernel", true, tally.line_problems(is_failing), run,
        [](const std::string& kind, const PointSummary& summary, const Result& /*result*/) {
          return LabelAndMessage(kind, std::ranges::find(summary.line_problems, kind, &LineProblem::kind)->text);
        });
  }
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
  lists.push_back({.heading = "Assertions", .is_bad = true, .groups = assertion_groups(tally, space, assertions, run)});
  std::erase_if(lists, [](const GroupList& list) { return list.groups.empty(); });
  return lists;
}

std::string sweep_title(const Sweep& sweep, const CaseOptions& options) {
  const Space& space = sweep.space();
  const std::string& case_name = space.specimen().name;
  std::string title = fmt::format("{}{}{}: {} of", case_name, case_name.empty() ? "" : ": ", case_text(space, options),
                                  count_of(space.size(), "point"));
  for (const auto& [name, values] : sweep.options().axes) title += fmt::format(" {}={}", name, values);
  for (const Condition& condition : sweep.options().conditions) {
    title += fmt::format(" --where {}", condition.expression ? shell_quoted(to_text(condition)) : to_text(condition));
  }
  return printable(title);
}

std::vector<std::string> caveats_of(const Space& space, const Tally& tally) {
  std::vector<std::string> caveats;
  if (tally.models() > 0) {
    const auto has_route = [](const auto& entry) { return !entry.first.path.empty(); };
    caveats.push_back(
        std::ranges::any_of(tally.choices(), has_route)
            ? "The plan is a model: each route is CANN's choice, but the strategy, the key, the block dim and the "
              "memories are tilecalc's own."
            : fmt::format("At {} the plan is a model: CANN's formulas at a block size that CANN never sees.",
                          count_of(tally.models(), "point")));
  }
  const std::vector<size_t> moving = space.moving_axes();
  for (const size_t index : moving) {
    const Axis& axis = space.axes()[index];
    if (!axis.has_gaps()) continue;
    caveats.push_back(fmt::format(
        "{} takes only {}. {}", axis.name(),
        spacing_text(axis).value_or(fmt::format("the {} values given", axis.size())),
        moving.size() == 1 ? "Between the given values, only a boundary that their two results reveal is looked for."
                           : "The values between them may differ."));
  }
  return caveats;
}

Row IntervalWording::header() const {
  Row row = interval_header(axis_);
  if (skips_values()) row.emplace_back("tried");
  return row;
}

Row IntervalWording::row(const Interval& interval) const {
  Row row = interval_row(interval, axis_);
  if (skips_values()) row.push_back(tried_text(interval));
  return row;
}

std::string IntervalWording::tried_text(const Interval& interval) const {
  const int64_t points = interval.statistics.points;
  const auto [least, most] = std::minmax(interval.first, interval.last);
  if (least + std::max<int64_t>(points - 1, 0) == most) return "all";
  if (points == 0) return "its ends";
  const auto spacing = is_shard_ ? std::nullopt : spacing_text(axis_);
  return spacing.value_or(count_of(points, "given value"));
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

std::string piece_text(const Axis& axis, Range positions) {
  constexpr int64_t kMostNamed = 3;
  const auto text_at = [&](int64_t index) { return axis.text_of(axis.code_at(index)); };
  const std::string first = text_at(positions.begin);
  const std::string last = text_at(positions.end() - 1);
  if (const auto& step = axis.step(); step && positions.size > 1) {
    const std::string size = fmt::format("{}{}", step->multiplies ? "x" : "", json::to_bare_text(step->size));
    return fmt::format("{}..{}{}", first, last, size == "1" ? "" : ":" + size);
  }
  if (positions.size > kMostNamed) return fmt::format("{} values from {} to {}", positions.size, first, last);
  std::string text = first;
  for (int64_t index = positions.begin + 1; index < positions.end(); ++index) text += " or " + text_at(index);
  return text;
}

std::string problems_text(const PointStatistics& statistics) {
  Names problems = hazard_names(statistics.hazards);
  if (statistics.has_failed_run) problems.emplace_back("failed run");
  if (statistics.has_false_assertion) problems.emplace_back("false assertion");
  return join(problems, ", ");
}

std::string range_text(const std::string& first, const std::string& last) {
  return first == last ? first : fmt::format("{}..{}", first, last);
}

std::vector<std::string> estimate_notes(const Cliffs& cliffs, const Space& space) {
  const Extremes<double>& range = cliffs.estimates();
  if (range.is_empty()) return {"No point has an estimate; explain says why."};
  std::vector<std::string> notes = {fmt::format(
      "The estimate runs from {} to {}{}.", time_text(range.least), time_text(range.most),
      cliffs.unchecked() > 0 ? fmt::format(", and is unchecked at {}", count_of(cliffs.unchecked(), "point")) : "")};
  if (const auto& cliff = cliffs.steepest()) {
    notes.push_back(fmt::format("The estimate has {}; the steepest goes from {} at {} to {} at {}.",
                                count_of(cliffs.count(), "cliff"), time_text(cliff->before.microseconds),
                                space.text_of(cliff->before.point), time_text(cliff->after.microseconds),
                                space.text_of(cliff->after.point)));
  }
  return notes;
}

}  // namespace tilecalc::app
