#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/common/console.h"

namespace tilecalc::app {

using Row = std::vector<std::string>;

/// Returns how many columns of a terminal the text fills. A Chinese character fills two.
size_t display_width(std::string_view text);

/// Cuts a text of more than `most` bytes short, between two characters, and ends it in "...".
std::string shortened(std::string_view text, size_t most);

/// Aligns the cells in columns. Only a row's last cell may hold colour.
std::string table_text(const std::vector<Row>& rows, std::string_view indent = "");

/// One line of a report. A line with an empty label continues the line before it.
struct Fact {
  std::string_view label;
  std::string text;
  std::optional<Style> style{};  // of the label
};

using Facts = std::vector<Fact>;

/// Builds a text report in which each line has a label and a value.
class Sheet {
 public:
  static constexpr std::string_view kUnderValues = "               ";  // an indent as wide as the labels

  explicit Sheet(const Console& console) : console_(console) {}

  void add(std::string_view label, std::string_view value);
  void add(Style style, std::string_view label, std::string_view value);
  void add(const Facts& facts);
  void add_heading(std::string_view heading) { text_ += styled(Style::kHeading, heading) + '\n'; }
  void add_lines(std::string_view lines) { text_ += lines; }

  std::string styled(Style style, std::string_view text) const { return console_.styled(style, text); }
  const std::string& text() const { return text_; }

 private:
  const Console& console_;
  std::string text_;
};

}  // namespace tilecalc::app
