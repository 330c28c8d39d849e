#include <algorithm>

#include "app/common/html.h"
#include "app/report/cells.h"
#include "app/report/render.h"
#include "lib/base/numbers.h"

namespace tilecalc::app {
namespace {

constexpr std::string_view kScript =
#include "report_script.inc"
    ;

// A browser sorts this many rows at once, and they take under 5 MB.
constexpr size_t kMostRows = 5000;
constexpr size_t kMostKernels = 30;
constexpr size_t kLongestCell = 300;

std::string kernels_html(const ReportTotals& totals) {
  if (totals.time.all == 0) return {};
  std::vector<std::pair<std::string, ReportTotals::Time>> kernels(totals.by_kernel.begin(), totals.by_kernel.end());
  std::ranges::sort(kernels, {}, [](const auto& kernel) { return std::pair(-kernel.second.all, kernel.first); });
  const double longest = kernels.front().second.all;
  std::string rows;
  for (const auto& [name, time] : std::span(kernels).first(std::min(kernels.size(), kMostKernels))) {
    rows +=
        fmt::format(R"(<tr><td><button>{}</button></td><td>{}</td><td>{}</td><td><div class="time">)"
                    R"(<i class="c0" style="width:{:.2f}%"></i><i class="c1" style="width:{:.2f}%"></i>)"
                    R"(<i class="skipped" style="width:{:.2f}%"></i></div></td></tr>)",
                    html_text(shortened(name, kLongestCell)), time_text(time.all),
                    percent_text(time.all / totals.time.all), 100 * time.with_own_tiling / longest,
                    100 * (time.covered - time.with_own_tiling) / longest, 100 * (time.all - time.covered) / longest);
  }
  const std::string more = kernels.size() > kMostKernels
                               ? fmt::format("<p>These are the first {} of {}.</p>", kMostKernels, kernels.size())
                               : "";
  return fmt::format(R"(<h2>Time by operator</h2><ul class="legend"><li><i class="c0"></i>its own tiling</li>)"
                     R"(<li><i class="c1"></i>another tiling</li><li><i class="skipped"></i>skipped</li></ul>)"
                     R"(<table class="kernels">{}</table>{})",
                     rows, more);
}

std::string row_html(const ReportRow& row) {
  std::string kinds = row.is_skipped() ? "skipped" : "tiled";
  if (row.idle_cores > 0) kinds += " idle";
  if (row.disagrees()) kinds += " differs";
  if (!row.is_skipped() && !row.hazards.empty()) kinds += " warns";
  std::string html =
      fmt::format(R"(<tr data-kinds="{}" data-kernel="{}" title="{}">)", kinds,
                  html_text(shortened(row.kernel(), kLongestCell)), html_text(shortened(row.item->name, kLongestCell)));
  for (const auto& [text, number, is_users, is_bad] : cells_of(row)) {
    html += fmt::format("<td{}{}>{}</td>", number ? fmt::format(R"( data-number="{}")", *number) : "",
                        is_bad ? R"( class="bad")" : "", html_text(shortened(text, kLongestCell)));
  }
  return html + "</tr>\n";
}

}  // namespace

std::string_view report_script() { return kScript; }

std::string report_html(const Report& report) {
  std::string html;
  for (const std::string& sentence : totals_text(report)) html += fmt::format("<p>{}</p>", html_text(sentence));
  html += kernels_html(report.totals);
  html +=
      R"(<h2>Cases</h2><div class="filters"><input type="search" aria-label="Filter" placeholder="Filter by any text">)"
      R"(<select aria-label="Kind of row"><option value="">all rows</option><option value="tiled">tiled</option>)"
      R"(<option value="idle">with idle cores</option><option value="differs">with another block dim</option>)"
      R"(<option value="warns">with warnings</option><option value="skipped">skipped</option></select>)"
      R"(<output></output></div><div class="wide"><table class="cases"><thead><tr>)";
  for (const std::string_view name : report_header()) html += fmt::format("<th><button>{}</button></th>", name);
  html += "</tr></thead><tbody>\n";
  for (const ReportRow& row : std::span(report.rows).first(std::min(report.rows.size(), kMostRows))) {
    html += row_html(row);
  }
  html += "</tbody></table></div>";
  if (report.rows.size() <= kMostRows) return html;
  return fmt::format("{}<p>These are the first {} of {} rows; --csv has all.</p>", html, kMostRows, report.rows.size());
}

}  // namespace tilecalc::app
