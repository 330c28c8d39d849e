#include "app/sweep/rows.h"

#include <iomanip>
#include <sstream>

#include "lib/json/write.h"
#include "lib/results/recorded_case.h"
#include "lib/sweep/sample.h"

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
  return {.name = space.axes()[axis].name(), .read = [axis](const Visit& visit) {
            const Axis& values = visit.space.axes()[axis];
            const json::Value value = values.json_of(visit.point[axis]);
            return value.is<json::Array>() ? values.text_of(visit.point[axis]) : value;
          }};
}

json::Value warning_codes(const Visit& visit) { return join(hazard_names(hazard_bits(visit.result.warnings)), " "); }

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
    add({.name = fmt::format("{}_used", code_of(kMemories[index])), .read = [index](const Visit& visit) {
           return visit.result.plan && visit.request.op->plugin == nullptr ? visit.result.peak[index] : json::Value();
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
  return {.header = is_csv ? join(names_of(columns), ",") + '\n' : "", .row = [=](const Visit& visit) {
            std::string line;
            for (const Column& column : columns) line.append(cell(column.read(visit))).push_back(separator);
            line.back() = '\n';
            return line;
          }};
}

std::string case_line(const Visit& visit, const std::vector<std::string>& pinned) {
  Case request = visit.request;
  request.name =
      fmt::format("{} {}", request.name.empty() ? request.op->name : request.name, visit.space.text_of(visit.point));
  return json::to_line(recorded_case(request, visit.result, visit.run ? &*visit.run : nullptr, pinned)) + '\n';
}

}  // namespace

RowFormat row_format(const CaseOptions& options, const SweepOptions& sweep, const Space& space, bool runs) {
  if (sweep.prints_cases()) {
    return {.header = "", .row = [&](const Visit& visit) { return case_line(visit, sweep.pinned); }};
  }
  if (options.json) return {.header = "", .row = [](const Visit& visit) { return json::to_line(visit.row()) + '\n'; }};
  Columns columns;
  for (const std::string& key : options.get) columns.push_back(column_at(key, space));
  if (columns.empty() && sweep.csv) columns = csv_columns(space, runs);
  return columns.empty() ? RowFormat() : table_of(columns, sweep.csv);
}

}  // namespace tilecalc::app
