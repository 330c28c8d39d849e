#include "app/common/table.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "lib/analysis/hazard_bits.h"
#include "lib/base/json/write.h"

namespace tilecalc::app {
namespace {

std::string csv_cell(const json::Value& value) {
  std::string text = json::to_bare_text(value);
  // `to_bare_text` has escaped tabs and line ends.
  if (value.is<std::string>() && trim(text).find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::ostringstream cell;
  cell << std::quoted(text, '"', '"');
  return cell.str();
}

template <class Items, class ValueOf>
std::string line_of(const Items& items, Separator separator, ValueOf value_of) {
  std::string line;
  for (const auto& item : items) {
    line += separator == Separator::kComma ? csv_cell(value_of(item)) : json::to_bare_text(value_of(item));
    line += static_cast<char>(separator);
  }
  if (!line.empty()) line.pop_back();
  return line + '\n';
}

json::Value warning_codes(const ResultView& view) { return join(hazard_names(hazard_bits(view.result.warnings)), " "); }

}  // namespace

std::string cells_line(const json::Array& cells, Separator separator) {
  return line_of(cells, separator, std::identity());
}

std::string header_line(const Columns& columns) {
  return cells_line(json::array_of(names_of(columns)), Separator::kComma);
}

std::string columns_line(const Columns& columns, const ResultView& view, Separator separator) {
  return line_of(columns, separator, [&](const Column& column) { return column.read(view); });
}

std::string keys_line(const std::vector<std::string>& keys, const json::Value& row, Separator separator) {
  return line_of(keys, separator, [&](const std::string& key) {
    const json::Value* value = row.find_path(key);
    return value != nullptr ? *value : json::Value();
  });
}

Columns usual_columns() {
  Columns columns;
  for (const char* key :
       {"name", "op", "platform", "status", "strategy", "tiling_key", "block_dim", "workspace_size", "route.path"}) {
    columns.push_back(result_column(key));
  }
  std::ranges::move(memory_columns(), std::back_inserter(columns));
  columns.push_back({.name = "warnings", .read = warning_codes});
  columns.push_back(result_column("reason"));
  return columns;
}

}  // namespace tilecalc::app
