#include "app/shell/line_editor.h"

#include <editline/readline.h>

#include <clocale>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>

#include "app/common/interruption.h"
#include "lib/base/system/process.h"
#include "lib/base/text.h"

namespace tilecalc::app {
namespace {

namespace fs = std::filesystem;

constexpr int kRememberedLines = 1000;

// These are global because libedit passes no user pointer to its callbacks.
LineEditor* active_editor = nullptr;
std::vector<std::string> pending;

/// Hands libedit the pending candidates one at a time. libedit frees each copy.
char* next_candidate(const char* /*typed*/, int /*state*/) {
  if (pending.empty()) return nullptr;
  char* copy = strdup(pending.back().c_str());
  pending.pop_back();
  return copy;
}

/// Returns "" if the user has no home folder. History is a convenience, so a file that cannot be written is no error.
std::string make_history_path() {
  const std::string_view state = environment("XDG_STATE_HOME");
  if (state.empty() && environment("HOME").empty()) return {};
  const fs::path folder =
      (state.empty() ? fs::path(environment("HOME")) / ".local/state" : fs::path(state)) / "tilecalc";
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  return folder / "history";
}

}  // namespace

LineEditor::LineEditor(Complete complete, std::string_view breaks)
    : complete_(std::move(complete)), breaks_(breaks), history_path_(make_history_path()) {
  std::setlocale(LC_CTYPE, "");
  active_editor = this;
  rl_readline_name = "tilecalc";
  rl_basic_word_break_characters = rl_completer_word_break_characters = breaks_.data();
  rl_attempted_completion_function = attempt_completion;
  using_history();
  stifle_history(kRememberedLines);
  read_history(history_path_.c_str());
}

LineEditor::~LineEditor() { active_editor = nullptr; }

std::optional<std::string> LineEditor::read(const std::string& prompt) {
  const Interruption interruption(Interruption::Calls::kFail);
  const std::unique_ptr<char, decltype(&std::free)> line(readline(prompt.c_str()), std::free);
  if (!line) {
    std::fputc('\n', stdout);
    return Interruption::requested() ? std::optional(std::string()) : std::nullopt;
  }
  if (!trim(line.get()).empty()) {
    add_history(line.get());
    write_history(history_path_.c_str());
  }
  return line.get();
}

char** LineEditor::attempt_completion(const char* typed, int start, int /*end*/) {
  const auto candidates = active_editor->complete_(std::string_view(rl_line_buffer).substr(0, start), typed);
  if (!candidates) return nullptr;
  pending = *candidates;
  rl_attempted_completion_over = 1;
  const bool awaits_value = pending.size() == 1 && pending.front().ends_with('=');
  rl_completion_append_character = awaits_value ? 0 : int{' '};
  return rl_completion_matches(typed, next_candidate);
}

}  // namespace tilecalc::app
