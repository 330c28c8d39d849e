#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/common/text_layout.h"
#include "lib/base/json/value.h"

namespace tilecalc::app {

/// Escapes text for use inside an element, or inside an attribute in double quotes.
std::string html_text(std::string_view text);

/// Returns a <script> element that holds JSON for the page's script. Each '<' is escaped, so no text can close it.
std::string json_element(const json::Value& value);

std::string facts_html(const Facts& facts);

/// Returns the CSS class of the style sheet's `index`-th colour. The colours repeat after ten.
std::string colour_class(int64_t index);

/// An HTML file that loads nothing else, with a section for each case.
class Page {
 public:
  /// Throws an error if the file cannot be written, so that no work is lost to a misspelt folder.
  explicit Page(std::string path, std::string_view script = {});

  /// `title` is plain text, which is escaped here, and `html` is markup.
  void add_section(std::string_view title, std::string_view html);

  /// Lists an error above the sections, so that a case that could not be read is not missing in silence.
  void add_error(std::string_view message);

  /// Writes the file, unless the page has no section. An old file then stays as it is.
  void write() const;

 private:
  std::string path_;
  std::string_view script_;
  std::string title_;
  std::string sections_;
  std::string errors_;
  int64_t error_count_ = 0;
};

}  // namespace tilecalc::app
