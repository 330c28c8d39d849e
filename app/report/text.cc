#include <algorithm>

#include "app/common/markdown.h"
#include "app/common/table.h"
#include "app/report/cells.h"
#include "app/report/render.h"
#include "lib/base/numbers.h"

namespace tilecalc::app {
namespace {

using json::or_null;

/// Leaves out the columns that are empty in every row, as those of the time are for plain cases.
template <class TextOf>
std::vector<Row> table_of(const Report& report, TextOf text_of) {
  const Names header = report_header();
  std::vector<Row> rows = {Row(header.begin(), header.end())};
  for (const ReportRow& row : report.rows) {
    const std::vector<Cell> cells = cells_of(row);
    Row& texts = rows.emplace_back();
    for (const Cell& cell : cells) texts.push_back(text_of(cell, &cell == &cells.back()));
  }
  for (size_t column = header.size() - 1; column-- > 0;) {
    if (std::all_of(rows.begin() + 1, rows.end(), [&](const Row& row) { return row[column].empty(); })) {
      for (Row& row : rows) row.erase(row.begin() + static_cast<ptrdiff_t>(column));
    }
  }
  return rows;
}

}  // namespace

std::vector<std::string> totals_text(const Report& report) {
  const auto& [time, by_kernel, rows, tiled, compared, equal] = report.totals;
  std::vector<std::string> sentences = {fmt::format("{} of {} tiled", tiled, count_of(rows, "row"))};
  if (time.all > 0) {
    sentences.back() +=
        fmt::format(", with {} of the recorded {}", percent_text(time.covered / time.all), time_text(time.all));
  }
  sentences.back() += '.';
  if (time.with_own_tiling < time.covered) {
    sentences.push_back(fmt::format(
        "{} of the time has the kernel's own tiling for this chip. The other tiled rows have that of a related "
        "operator or of another chip, or a model, so their block dims are not compared.",
        percent_text(time.with_own_tiling / time.all)));
  }
  if (compared > 0) {
    sentences.push_back(
        fmt::format("The block dim equals the recorded one in {} of {}.", equal, count_of(compared, "row")));
  }
  sentences.insert(sentences.end(), report.notes.begin(), report.notes.end());
  return sentences;
}

std::string report_text(const Report& report, const Console& console) {
  constexpr size_t kLongestShapes = 48;
  constexpr size_t kLongestReason = 120;
  const auto text_of = [&](const Cell& cell, bool is_last) {
    std::string text = shortened(printable(cell.text), is_last ? kLongestReason : kLongestShapes);
    if (!cell.is_bad) return text;
    return is_last ? console.styled(Style::kWarning, text) : text + " !";
  };
  const std::string table = report.rows.empty() ? "" : table_text(table_of(report, text_of)) + '\n';
  return fmt::format("{}{}\n", table, join(totals_text(report), "\n"));
}

std::string report_markdown(const Report& report) {
  constexpr size_t kLongestCell = 160;
  const auto text_of = [&](const Cell& cell, bool /*is_last*/) {
    const std::string text = cell.is_users ? markdown_code(shortened(cell.text, kLongestCell)) : cell.text;
    return cell.is_bad ? fmt::format("**{}**", text) : text;
  };
  const std::string table = report.rows.empty() ? "" : '\n' + markdown_table(table_of(report, text_of));
  return fmt::format("### tilecalc report\n\n{}\n{}", join(totals_text(report), "\n"), table);
}

std::string csv_header() {
  return "name,op,kernel,shapes,status,launches,total_us,time_share,tiling_key,block_dim,recorded_block_dim,idle_cores,"
         "fullest_memory,fill,warnings,reason\n";
}

std::string csv_row(const ReportRow& row) {
  const WorkItem& item = *row.item;
  return cells_line(
      {printable(item.name), printable(row.op), printable(row.kernel()), printable(row.shapes),
       row.is_skipped() ? "skipped" : "ok", item.launches > 0 ? item.launches : json::Value(), or_null(item.total_us()),
       item.microseconds ? row.time_share : json::Value(), or_null(row.key), or_null(row.block_dim),
       or_null(item.block_dim), or_null(row.idle_cores), row.fill ? code_of(row.fullest) : json::Value(),
       or_null(row.fill), join(row.hazards, " ", [](Hazard hazard) { return to_text(hazard); }), row.reason},
      Separator::kComma);
}

}  // namespace tilecalc::app
