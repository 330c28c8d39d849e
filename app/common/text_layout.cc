#include "app/common/text_layout.h"

#include <utf8proc.h>

#include <algorithm>

#include "lib/base/format.h"

namespace tilecalc::app {

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    utf8proc_int32_t letter = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &letter);
    width += length > 0 ? utf8proc_charwidth(letter) : 1;
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return width;
}

std::string shortened(std::string_view text, size_t most) {
  if (text.size() <= most) return std::string(text);
  size_t end = most - std::string_view("...").size();
  while (end > 0 && static_cast<unsigned char>(text[end]) / 64 == 2) --end;
  return fmt::format("{}...", text.substr(0, end));
}

std::string table_text(const std::vector<Row>& rows, std::string_view indent) {
  constexpr size_t kGap = 2;
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column + 1 < row.size(); ++column) {
      widths[column] = std::max(widths[column], display_width(row[column]));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    text += indent;
    for (size_t column = 0; column < row.size(); ++column) {
      text += row[column];
      if (column + 1 < row.size()) text.append(widths[column] + kGap - display_width(row[column]), ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

void Sheet::add(std::string_view label, std::string_view value) { text_ += fmt::format("  {:<13}{}\n", label, value); }

void Sheet::add(Style style, std::string_view label, std::string_view value) {
  text_ += fmt::format("  {}{}\n", styled(style, fmt::format("{:<13}", label)), value);
}

void Sheet::add(const Facts& facts) {
  for (const auto& [label, text, style] : facts) style ? add(*style, label, text) : add(label, text);
}

}  // namespace tilecalc::app
