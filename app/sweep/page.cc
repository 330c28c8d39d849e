#include "app/sweep/render.h"

#include <algorithm>
#include <array>
#include <utility>

#include "app/common/html.h"

namespace tilecalc::app {
namespace {

// In the order of the files' names, which puts page.js, the only one that acts at once, last.
constexpr auto kScripts = std::to_array<std::string_view>({
#include "sweep_script.inc"
});

std::string row_html(const Row& row, std::string_view element) {
  std::string html;
  for (const std::string& cell : row) html += fmt::format("<{0}>{1}</{0}>", element, html_text(cell));
  return fmt::format("<tr>{}</tr>", html);
}

std::string limit_html(size_t shown, int64_t count) {
  return std::cmp_less(shown, count) ? fmt::format("<p>These are the first {} of {}.</p>", shown, count) : "";
}

std::string intervals_html(std::span<const Row> table, int64_t count) {
  if (count == 0) return {};
  std::string rows = row_html(table.front(), "th");
  for (const Row& row : table.subspan(1)) rows += row_html(row, "td");
  return fmt::format(R"(<h2>Intervals</h2><div class="wide"><table>{}</table></div>{})", rows,
                     limit_html(table.size() - 1, count));
}

std::string groups_html(const GroupList& list) {
  const auto shown = std::span(list.groups).first(std::min(list.groups.size(), kMostListedOnPage));
  std::string html = fmt::format("<h2>{}</h2>", list.heading);
  for (const auto& [title, message, command] : shown) {
    html += fmt::format(R"(<h3 class="{}">{}</h3><div>{}</div><code>{}</code>)", list.is_bad ? "bad" : "",
                        html_text(title), html_text(message), html_text(command));
  }
  return html + limit_html(shown.size(), std::ssize(list.groups));
}

}  // namespace

std::string_view sweep_script() {
  static const std::string script = fmt::format("\"use strict\";\n{{\n{}}}", join(kScripts, "\n"));
  return script;
}

std::string sweep_html(std::string_view data, std::span<const Row> intervals, int64_t interval_count,
                       const std::vector<GroupList>& groups, const std::vector<std::string>& notes) {
  std::string html;
  for (const std::string& note : notes) html += fmt::format("<p>{}</p>", html_text(note));
  html += fmt::format(R"(<div class="sweep">{}<noscript>The pictures need JavaScript.</noscript></div>)", data);
  html += intervals_html(intervals, interval_count);
  for (const GroupList& list : groups) html += groups_html(list);
  return html;
}

}  // namespace tilecalc::app
