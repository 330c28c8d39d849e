#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilecalc::app {

/// A prompt on the terminal, with history and completion. libedit has one state, so only one of these may live.
class LineEditor {
 public:
  /// Gives none at all for a file's name, which the editor completes itself.
  using Complete =
      std::function<std::optional<std::vector<std::string>>(std::string_view before, std::string_view typed)>;

  /// A word to complete starts after one of the `breaks`.
  LineEditor(Complete complete, std::string_view breaks);
  ~LineEditor();
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;

  /// None at the end of the input. Ctrl-C gives an empty line.
  std::optional<std::string> read(const std::string& prompt);

 private:
  static char** attempt_completion(const char* typed, int start, int end);

  Complete complete_;
  std::string breaks_;
  std::string history_path_;
};

}  // namespace tilecalc::app
