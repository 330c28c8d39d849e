#pragma once

#include <string>
#include <string_view>

namespace tilecalc::app {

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
