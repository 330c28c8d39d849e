#pragma once

#include <string>
#include <string_view>

#include "lib/analysis/columns.h"

// Rows of values for a program: in CSV, or between tabs as `--get` prints them. Each line has its newline.
namespace tilecalc::app {

enum class Separator : char { kComma = ',', kTab = '\t' };

/// In CSV, text that a spreadsheet would take for a formula gets a quote before it.
std::string cells_line(const json::Array& cells, Separator separator);

std::string header_line(const Columns& columns);
std::string columns_line(const Columns& columns, const ResultView& view, Separator separator);

/// Gives the values at these keys of a row.
std::string keys_line(const std::vector<std::string>& keys, const json::Value& row, Separator separator);

/// Returns what `--csv` prints of a result unless `--get` names other columns.
Columns usual_columns();

}  // namespace tilecalc::app
