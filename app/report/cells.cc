#include "app/report/cells.h"

#include "lib/base/numbers.h"

namespace tilecalc::app {
namespace {

template <class T>
Cell number_cell(const std::optional<T>& number) {
  return number ? Cell{.text = std::to_string(*number), .number = static_cast<double>(*number)} : Cell();
}

std::string remarks_of(const ReportRow& row) {
  if (row.is_skipped()) return "skipped: " + row.reason;
  return join(row.hazards, " ", [](Hazard hazard) { return to_text(hazard); });
}

}  // namespace

Names report_header() {
  return {"time", "estimate",  "share",    "launches",   "operator",       "shapes",
          "key",  "block dim", "recorded", "idle cores", "fullest memory", "warnings"};
}

std::vector<Cell> cells_of(const ReportRow& row) {
  const WorkItem& item = *row.item;
  const std::optional<double>& time = item.microseconds;
  Cell recorded = number_cell(item.block_dim);
  recorded.is_bad = row.disagrees();
  return {time ? Cell{.text = time_text(*time), .number = time} : Cell(),
          row.estimate
              ? Cell{.text = time_text(*row.estimate) + (row.is_estimate_checked ? "" : "?"), .number = row.estimate}
              : Cell(),
          time ? Cell{.text = percent_text(row.time_share), .number = time} : Cell(),
          number_cell(item.launches > 0 ? std::optional(item.launches) : std::nullopt),
          {.text = item.is_of_kernel ? row.op : fmt::format("{} as {}", item.kernel, row.op), .is_users = true},
          {.text = row.shapes, .is_users = true},
          number_cell(row.key),
          number_cell(row.block_dim),
          recorded,
          number_cell(row.idle_cores),
          row.fill ? Cell{.text = fmt::format("{} {}", row.fullest, percent_text(*row.fill)),
                          .number = row.fill,
                          .is_bad = row.fill > 1}
                   : Cell(),
          {.text = remarks_of(row), .is_users = true, .is_bad = !row.is_skipped() && !row.hazards.empty()}};
}

}  // namespace tilecalc::app
