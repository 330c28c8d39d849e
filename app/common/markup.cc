#include "app/common/markup.h"

#include "lib/base/format.h"
#include "lib/base/json/write.h"
#include "lib/base/text.h"

namespace tilecalc::app {

std::string html_text(std::string_view text) {
  std::string html;
  for (const char letter : printable(text)) {
    if (std::string_view("<>&\"").find(letter) == std::string_view::npos) {
      html += letter;
    } else {
      html += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return html;
}

std::string json_element(const json::Value& value) {
  return fmt::format(R"(<script type="application/json">{}</script>)",
                     join(split(json::to_line(value), "<"), "\\u003c"));
}

std::string facts_html(const Facts& facts) {
  std::string rows;
  for (const auto& [label, text, style] : facts) {
    const bool is_bad = style == Style::kBad || style == Style::kWarning;
    rows += fmt::format("<tr{}><th>{}</th><td>{}</td></tr>", is_bad ? R"( class="bad")" : "", label, html_text(text));
  }
  return fmt::format("<table>{}</table>", rows);
}

std::string colour_class(int64_t index) {
  constexpr int64_t kColours = 10;
  return fmt::format("c{}", index % kColours);
}

}  // namespace tilecalc::app
