#include "app/sweep/rows.h"

#include <algorithm>

#include "app/common/table.h"
#include "lib/analysis/check/verdict.h"
#include "lib/analysis/explain.h"
#include "lib/base/json/write.h"

namespace tilecalc::app {
namespace {

using Failures = std::vector<FailedAssertion>;

Column value_column(size_t axis, const Space& space) {
  return {.name = space.axes()[axis].name(), .read = [axis](const ResultView& view) {
            const json::Value value = view.axis_value(axis);
            return value.is<json::Array>() ? Axis::text_of_value(value) : value;
          }};
}

Columns csv_columns(const Space& space, const SweepOptions& sweep) {
  Columns columns;
  for (size_t axis = 0; axis < space.axes().size(); ++axis) columns.push_back(value_column(axis, space));
  for (const Column& column : usual_columns()) {
    if (!index_of(columns, column.name)) columns.push_back(column);
  }
  if (sweep.run) columns.push_back(result_column("run.passed"));
  if (sweep.estimates) std::ranges::move(estimate_columns(), std::back_inserter(columns));
  return columns;
}

std::string json_line(const TiledPoint& tiled, const Failures& failures) {
  json::Value row = tiled.row();
  add_failures(row, failures);
  return json::to_line(row) + '\n';
}

std::string case_line(const TiledPoint& tiled, const std::vector<std::string>& pinned) {
  Case request = tiled.request;
  request.name =
      fmt::format("{} {}", request.name.empty() ? request.op->name : request.name, tiled.space.text_of(tiled.point));
  return json::to_line(recorded_case(request, tiled.result, tiled.run ? &*tiled.run : nullptr, pinned)) + '\n';
}

}  // namespace

RowFormat row_format(const CaseOptions& options, const RowOptions& rows, const Space& space,
                     const SweepOptions& sweep) {
  if (rows.cases) {
    return {.header = "", .row = [&](const TiledPoint& tiled, const Failures& /*failures*/) {
              return case_line(tiled, rows.pinned);
            }};
  }
  if (options.json) return {.header = "", .row = json_line};
  Columns columns;
  for (const std::string& key : options.get) columns.push_back(column_at(key, space));
  if (columns.empty() && options.csv) columns = csv_columns(space, sweep);
  if (columns.empty()) return {};
  const bool wants_failures =
      std::ranges::any_of(options.get, [](const std::string& key) { return key.starts_with("failed_assertions"); });
  const bool explains = pins_explanation(options.get);
  const Timing timing = timing_for(options.get);
  const Separator separator = options.csv ? Separator::kComma : Separator::kTab;
  return {.header = options.csv ? header_line(columns) : "",
          .row = [=](const TiledPoint& tiled, const Failures& failures) {
            const ResultView view = tiled.view();
            if (!failures.empty() && wants_failures) add_failures(view.row(), failures);
            if (explains) view.explained_row(timing);  // once for all the columns
            return columns_line(columns, view, separator);
          }};
}

}  // namespace tilecalc::app
