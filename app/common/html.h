#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/common/text_layout.h"
#include "lib/base/json/value.h"

namespace tilecalc::app {

/// Stays text in an element, and in an attribute in double quotes.
std::string html_text(std::string_view text);

/// An element that holds the value for the page's script, and that no text in the value can end.
std::string json_element(const json::Value& value);

std::string facts_html(const Facts& facts);

/// The class of one of the style sheet's colours, which repeat.
std::string colour_class(int64_t index);

/// An HTML file that loads nothing else, with a section for each case.
class Page {
 public:
  /// Fails at once if the file could not be written, so that no work is lost to a misspelt folder.
  explicit Page(std::string path, std::string_view script = {});

  /// `title` is text, and `html` is markup.
  void add_section(std::string_view title, std::string_view html);

  /// Without a section, it leaves an old file as it is.
  void write() const;

 private:
  std::string path_;
  std::string_view script_;
  std::string title_;
  std::string sections_;
};

}  // namespace tilecalc::app
