#include "app/sweep/render.h"

#include <cmath>

#include "app/common/html.h"

namespace tilecalc::app {
namespace {

constexpr std::string_view kScript =
#include "sweep_script.inc"
    ;

/// Converts a memory's fill to thousandths. It rounds an overflow up, so that any overflow is above 1000.
int64_t thousandths(double fill) {
  constexpr double kMost = 1e9;
  return static_cast<int64_t>(std::min(fill > 1 ? std::ceil(fill * 1000) : std::floor(fill * 1000), kMost));
}

/// Returns the array that `readCell` in page.js unpacks, where a strategy and key is called a zone. The array refers to
/// the cell's problems by their index in `problems`, to which they are added if they are new.
json::Value cell_json(const Grid& grid, const Grid::Cell& cell, std::vector<std::string>& problems) {
  const PointStatistics& statistics = cell.statistics;
  if (statistics.points == 0) return 0;
  json::Array choices = {grid.shown_choice(cell)};
  for (const uint16_t choice : cell.choices) {
    if (choice != grid.shown_choice(cell)) choices.emplace_back(choice);
  }
  const std::string text = problems_text(statistics);
  auto known = std::ranges::find(problems, text);
  if (known == problems.end()) known = problems.insert(known, text);
  json::Array items = {choices, statistics.points, statistics.unsound, known - problems.begin()};
  if (!statistics.block_dim.is_empty()) {
    items.insert(items.end(), {statistics.block_dim.least, statistics.block_dim.most});
  }
  if (!statistics.fill.is_empty()) {
    items.insert(items.end(), {thousandths(statistics.fill.least), thousandths(statistics.fill.most),
                               static_cast<int>(statistics.fullest)});
  }
  return items;
}

json::Value grid_json(const Grid& grid) {
  const auto pair_json = [](const auto& values) { return json::Array{values.first, values.second}; };
  json::Array columns;
  for (int64_t column = 0; column < grid.columns(); ++column) {
    columns.emplace_back(pair_json(grid.column_values(column)));
  }
  json::Array rows;
  json::Array cells;
  std::vector<std::string> problems;
  for (int64_t row = 0; row < grid.rows(); ++row) {
    rows.emplace_back(pair_json(grid.row_values(row)));
    for (int64_t column = 0; column < grid.columns(); ++column) {
      cells.push_back(cell_json(grid, grid.at(row, column), problems));
    }
  }
  json::Array choices;
  for (const auto& [choice, points] : grid.choices()) {
    choices.emplace_back(json::Object{{"text", to_text(choice)}, {"strategy", choice.strategy}, {"points", points}});
  }
  json::Array memories;
  for (const Memory memory : kMemories) memories.emplace_back(to_text(memory));

  json::Value object;
  object.add("across", grid.across().name());
  object.add("down", grid.row_names());
  object.add("columns", std::move(columns));
  object.add("rows", std::move(rows));
  object.add("zones", std::move(choices));
  object.add("faults", json::array_of(problems));
  object.add("memories", std::move(memories));
  object.add("cells", std::move(cells));
  return object;
}

std::string row_html(const Row& row, std::string_view element) {
  std::string html;
  for (const std::string& cell : row) html += fmt::format("<{0}>{1}</{0}>", element, html_text(cell));
  return fmt::format("<tr>{}</tr>", html);
}

std::string intervals_html(std::span<const Interval> intervals, int64_t count, const Axis& axis) {
  if (intervals.empty()) return {};
  std::string rows = row_html(interval_header(axis), "th");
  for (const Interval& interval : intervals) rows += row_html(interval_row(interval, axis), "td");
  const std::string rest =
      count > std::ssize(intervals) ? fmt::format("<p>These are the first {} of {}.</p>", intervals.size(), count) : "";
  return fmt::format("<h2>Intervals</h2><table>{}</table>{}", rows, rest);
}

std::string groups_html(const GroupList& list) {
  std::string html = fmt::format("<h2>{}</h2>", list.heading);
  for (const auto& [title, message, command] : list.groups) {
    html += fmt::format(R"(<h3 class="{}">{}</h3><div>{}</div><code>{}</code>)", list.is_bad ? "bad" : "",
                        html_text(title), html_text(message), html_text(command));
  }
  return html;
}

}  // namespace

std::string_view sweep_script() { return kScript; }

std::string sweep_html(const Grid& grid, std::span<const Interval> intervals, int64_t interval_count,
                       const std::vector<GroupList>& groups, const std::vector<std::string>& notes) {
  std::string html;
  for (const std::string& note : notes) html += fmt::format("<p>{}</p>", html_text(note));
  html += fmt::format(R"(<div class="sweep">{}<noscript>The pictures need JavaScript.</noscript></div>)",
                      json_element(grid_json(grid)));
  html += intervals_html(intervals, interval_count, grid.across());
  for (const GroupList& list : groups) html += groups_html(list);
  return html;
}

}  // namespace tilecalc::app
