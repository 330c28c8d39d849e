#include "app/sweep/render.h"

#include <algorithm>
#include <cmath>

#include "app/common/html.h"
#include "app/sweep/pattern.h"
#include "lib/base/json/write.h"
#include "lib/formats/results/result_json.h"

// Writes the JSON that the page's scripts draw. A number that may exceed 2⁵³ is a string.
namespace tilecalc::app {
namespace {

/// Converts a memory's fill to thousandths. It rounds an overflow up, so that any overflow is above 1000.
int64_t thousandths(double fill) {
  constexpr double kMost = 1e9;
  return static_cast<int64_t>(std::min(fill > 1 ? std::ceil(fill * 1000) : std::floor(fill * 1000), kMost));
}

/// Returns the array that `readCell` in cells.js unpacks. It refers to the cell's problems by their index in
/// `problems`, to which they are added if they are new.
json::Value cell_json(const Grid::Cell& cell, std::vector<std::string>& problems) {
  const PointStatistics& statistics = cell.statistics;
  if (statistics.points == 0) return 0;
  json::Array choices;
  for (const Grid::Sample& sample : cell.choices) choices.insert(choices.end(), {sample.choice, sample.offset});
  json::Array items = {choices, cell.has_more_choices ? 1 : 0, statistics.points, 0, 0};
  if (cell.harmful > 0) {
    const std::string text = problems_text({.hazards = harmful_among(statistics.hazards),
                                            .has_failed_run = statistics.has_failed_run,
                                            .has_false_assertion = statistics.has_false_assertion});
    auto known = std::ranges::find(problems, text);
    if (known == problems.end()) known = problems.insert(known, text);
    const auto [offset, choice, has_failed_run] = cell.first_harmful;
    items[3] = json::Array{cell.harmful, offset, choice, known - problems.begin(), has_failed_run ? 1 : 0};
  }
  if (cell.harmless > 0) items[4] = json::Array{cell.harmless, cell.first_harmless};
  if (!statistics.block_dim.is_empty()) {
    items.insert(items.end(), {statistics.block_dim.least, cell.first_with_least_blocks, statistics.block_dim.most,
                               cell.first_with_most_blocks});
  }
  if (!statistics.fill.is_empty()) {
    items.insert(items.end(), {thousandths(statistics.fill.least), thousandths(statistics.fill.most),
                               cell.first_fullest, static_cast<int>(statistics.fullest)});
  }
  return items;
}

/// The same for `readEstimate`.
json::Value estimate_json(const Grid::Cell& cell) {
  if (cell.estimate.is_empty()) return 0;
  return json::Array{time_json(cell.estimate.least), time_json(cell.estimate.most), cell.first_slowest,
                     cell.first_after_cliff.value_or(-1)};
}

std::string list_element(std::string_view items) {
  return fmt::format(R"(<script type="application/json">[{}]</script>)", items);
}

json::Value axis_json(const Space& space, size_t index) {
  const Axis& axis = space.axes()[index];
  json::Value object;
  object.add("name", axis.name());
  object.add("size", std::to_string(axis.size()));
  object.add("hasOrder", axis.has_order());
  if (const auto& step = axis.step(); step && !step->multiplies) object.add("step", json::to_bare_text(step->size));
  json::Array runs;
  for (const Axis::Run& run : axis.runs()) {
    runs.emplace_back(json::Array{std::to_string(run.index), std::to_string(run.first), std::to_string(run.step)});
  }
  object.add("runs", std::move(runs));
  json::Array listed;  // each value's text and, if that differs, what a command has in its place
  for (int64_t code = 0; !axis.has_integers() && code < axis.size(); ++code) {
    const std::string text = axis.text_of(code);
    const std::string argument = gap_text(space, index, code);
    listed.push_back(argument == text ? json::Value(text) : json::Array{text, argument});
  }
  object.add("listed", std::move(listed));
  return object;
}

json::Array pattern_json(const Pattern& pattern) {
  json::Array pieces;
  for (const auto& piece : pattern) std::visit([&](const auto& content) { pieces.emplace_back(content); }, piece);
  return pieces;
}

}  // namespace

std::string page_data(const Grid& grid, const CaseOptions& options, const RunOptions* run) {
  const Space& space = grid.space();
  json::Array axes;
  for (size_t axis = 0; axis < space.axes().size(); ++axis) axes.push_back(axis_json(space, axis));
  json::Array cuts;
  for (const auto& [axis, pieces] : grid.cuts()) {
    cuts.emplace_back(json::Object{{"axis", axis}, {"inner", std::to_string(pieces.inner)}, {"count", pieces.outer}});
  }
  std::vector<std::string> problems;
  // One tree of all the cells would take thirty times the memory of their text. They hold only numbers.
  const std::string cells =
      join(grid.cells(), ",", [&](const Grid::Cell& cell) { return json::to_line(cell_json(cell, problems)); });
  json::Array choices;
  for (const auto& [choice, points] : grid.choices()) {
    choices.emplace_back(json::Array{to_text(choice), choice.strategy, points, choice.host_failure ? 1 : 0});
  }
  json::Array memories;
  for (const Memory memory : kMemories) memories.emplace_back(to_text(memory));

  json::Value object;
  object.add("axes", std::move(axes));
  object.add("cuts", std::move(cuts));
  object.add("tile", pattern_json(command_pattern(space, options, nullptr)));
  if (run != nullptr) object.add("run", pattern_json(command_pattern(space, options, run)));
  object.add("choices", std::move(choices));
  object.add("problems", json::array_of(problems));
  object.add("harmless", to_text(kHarmlessHazard));
  object.add("memories", std::move(memories));
  std::string elements = json_element(object) + list_element(cells);
  if (!std::ranges::all_of(grid.cells(), [](const Grid::Cell& cell) { return cell.estimate.is_empty(); })) {
    elements += list_element(
        join(grid.cells(), ",", [](const Grid::Cell& cell) { return json::to_line(estimate_json(cell)); }));
  }
  return elements;
}

}  // namespace tilecalc::app
