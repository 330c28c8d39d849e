#include "app/common/html.h"

#include <span>

#include "lib/base/files/output_file.h"
#include "lib/base/format.h"
#include "lib/base/json/write.h"
#include "lib/base/text.h"

namespace tilecalc::app {
namespace {

constexpr std::string_view kStyle =
#include "page_style.inc"
    ;

constexpr int64_t kMostErrors = 100;

}  // namespace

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
  return fmt::format(R"(<table class="facts">{}</table>)", rows);
}

std::string colour_class(int64_t index) {
  constexpr int64_t kColours = 10;
  return fmt::format("c{}", index % kColours);
}

Page::Page(std::string path, std::string_view script) : path_(std::move(path)), script_(script) {
  require_writable(path_);
}

void Page::add_section(std::string_view title, std::string_view html) {
  if (sections_.empty()) title_ = html_text(title);
  sections_ += fmt::format("<section><h1>{}</h1>\n{}</section>\n", html_text(title), html);
}

void Page::add_error(std::string_view message) {
  if (++error_count_ <= kMostErrors) errors_ += fmt::format("<li>{}</li>", html_text(message));
}

void Page::write() const {
  if (sections_.empty()) return;
  const std::string head = fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{}</title>
<style>{}</style></head><body>
)",
                                       title_, kStyle);
  const std::string errors =
      error_count_ == 0
          ? ""
          : fmt::format(R"(<aside><b class="bad">This page is incomplete, because of {}{}:</b><ul>{}</ul></aside>)",
                        count_of(error_count_, "error"),
                        error_count_ > kMostErrors ? fmt::format(", of which the first {} are", kMostErrors) : "",
                        errors_);
  const std::string foot =
      fmt::format("<footer>Made by tilecalc. Nothing here was checked on a device.</footer>\n{}</body></html>\n",
                  script_.empty() ? "" : fmt::format("<script>{}</script>", script_));
  const auto bytes = [](const std::string& text) { return std::as_bytes(std::span(text)); };
  write_file(path_, {bytes(head), bytes(errors), bytes(sections_), bytes(foot)});
}

}  // namespace tilecalc::app
