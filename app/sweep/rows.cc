#include "app/sweep/rows.h"

#include <iomanip>
#include <sstream>

#include "lib/analysis/check/verdict.h"
#include "lib/analysis/sweep/point_summary.h"
#include "lib/base/json/write.h"

namespace tilecalc::app {
namespace {

using Columns = std::vector<Column>;

std::string csv_cell(const json::Value& value) {
  std::string text = json::to_bare_text(value);
  // A spreadsheet would take such text for a formula. `to_bare_text` has escaped tabs and line ends.
  if (value.is<std::string>() && trim(text).find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::ostringstream cell;
  cell << std::quoted(text, '"', '"');
  return cell.str();
}

Column axis_column(size_t axis, const Space& space) {
  return {.name = space.axes()[axis].name(), .read = [axis](const TiledPoint& tiled) {
            const Axis& values = tiled.space.axes()[axis];
            const json::Value value = values.json_of(tiled.point[axis]);
            return value.is<json::Array>() ? values.text_of(tiled.point[axis]) : value;
          }};
}

json::Value warning_codes(const TiledPoint& tiled) {
  return join(hazard_names(hazard_bits(tiled.result.warnings)), " ");
}

Columns csv_columns(const Space& space, bool runs) {
  Columns columns;
  for (size_t axis = 0; axis < space.axes().size(); ++axis) columns.push_back(axis_column(axis, space));
  const auto add = [&](const Column& column) {
    if (!index_of(columns, column.name)) columns.push_back(column);
  };
  for (const char* key :
       {"name", "op", "platform", "status", "strategy", "tiling_key", "block_dim", "workspace_size", "route.path"}) {
    add(column_at(key, space));
  }
  for (size_t index = 0; index < kMemories.size(); ++index) {
    add({.name = fmt::format("{}_used", code_of(kMemories[index])), .read = [index](const TiledPoint& tiled) {
           return tiled.result.peak ? (*tiled.result.peak)[index] : json::Value();
         }});
  }
  add({.name = "warnings", .read = warning_codes});
  add(column_at("reason", space));
  if (runs) add(column_at("run.passed", space));
  return columns;
}

RowFormat table_of(const Columns& columns, bool is_csv) {
  const auto cell = is_csv ? csv_cell : json::to_bare_text;
  const char separator = is_csv ? ',' : '\t';
  return {.header = is_csv ? join(names_of(columns), ",") + '\n' : "", .row = [=](const TiledPoint& tiled) {
            std::string line;
            for (const Column& column : columns) line.append(cell(column.read(tiled))).push_back(separator);
            line.back() = '\n';
            return line;
          }};
}

std::string case_line(const TiledPoint& tiled, const std::vector<std::string>& pinned) {
  Case request = tiled.request;
  request.name =
      fmt::format("{} {}", request.name.empty() ? request.op->name : request.name, tiled.space.text_of(tiled.point));
  return json::to_line(recorded_case(request, tiled.result, tiled.run ? &*tiled.run : nullptr, pinned)) + '\n';
}

}  // namespace

RowFormat row_format(const CaseOptions& options, const RowOptions& rows, const Space& space, bool runs) {
  if (rows.cases) return {.header = "", .row = [&](const TiledPoint& tiled) { return case_line(tiled, rows.pinned); }};
  if (options.json) {
    return {.header = "", .row = [](const TiledPoint& tiled) { return json::to_line(tiled.row()) + '\n'; }};
  }
  Columns columns;
  for (const std::string& key : options.get) columns.push_back(column_at(key, space));
  if (columns.empty() && rows.csv) columns = csv_columns(space, runs);
  return columns.empty() ? RowFormat() : table_of(columns, rows.csv);
}

}  // namespace tilecalc::app
