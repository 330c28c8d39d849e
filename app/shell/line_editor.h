#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilecalc::app {

/// A prompt on the terminal, with history and completion. libedit's state is global, so only one may exist at a time.
class LineEditor {
 public:
  /// Returns the candidates for `typed`, or nullopt to have the editor complete a file's name.
  using Complete =
      std::function<std::optional<std::vector<std::string>>(std::string_view before, std::string_view typed)>;

  /// The name to complete starts after one of the characters in `breaks`.
  LineEditor(Complete complete, std::string_view breaks);
  ~LineEditor();
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;

  /// Returns the next line, or nullopt at the end of the input. Ctrl-C gives an empty line.
  std::optional<std::string> read(const std::string& prompt);

 private:
  static char** attempt_completion(const char* typed, int start, int end);

  Complete complete_;
  std::string breaks_;
  std::string history_path_;
};

}  // namespace tilecalc::app
