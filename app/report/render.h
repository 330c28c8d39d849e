#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/common/console.h"
#include "lib/analysis/report/row.h"

namespace tilecalc::app {

/// All that a report shows to a person.
struct Report {
  std::vector<ReportRow> rows;
  ReportTotals totals;
  std::vector<std::string> notes;  // which hold no text of the user's
};

/// Returns the sentences on how much was covered, and how many block dims agree, followed by the notes.
std::vector<std::string> totals_text(const Report& report);

std::string report_text(const Report& report, const Console& console);
std::string report_markdown(const Report& report);

std::string_view report_script();
std::string report_html(const Report& report);

/// These give what `--csv` prints unless `--get` names other columns.
std::string csv_header();
std::string csv_row(const ReportRow& row);

}  // namespace tilecalc::app
