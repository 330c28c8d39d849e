#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/common/estimate_text.h"
#include "lib/analysis/report/row.h"

// The table that a report's text, Markdown and page share.
namespace tilecalc::app {

struct Cell {
  std::string text{};
  std::optional<double> number{};  // by which the page sorts; a cell without one is sorted by its text
  bool is_users = false;           // the text comes from the input
  bool is_bad = false;
};

Names report_header();

/// The last cell has the warnings, or why the row was skipped.
std::vector<Cell> cells_of(const ReportRow& row);

}  // namespace tilecalc::app
