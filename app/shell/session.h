#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/common/console.h"
#include "app/common/options.h"
#include "app/shell/current_case.h"

namespace tilecalc::app {

inline constexpr auto kShellCommands = std::to_array<std::string_view>(
    {"tile", "run", "explain", "sweep", "save", "check", "undo", "ops", "platforms", "help", "quit", "exit"});

/// Does the lines of the prompt, or of a script.
class Session {
 public:
  using Words = std::vector<std::string>;

  /// Every new case starts with the `defaults`, which are `-p` and `--set` with their values.
  Session(Words defaults, Console& console) : defaults_(std::move(defaults)), console_(console) {}

  /// If it throws an error, the case is as it was.
  ExitCode execute(Words words);

  bool has_ended() const { return has_ended_; }

  /// Null before the first case.
  const Operator* op() const { return cases_.empty() ? nullptr : &cases_.back().op(); }

 private:
  /// The current case with these changes, or a new one if they start with an operator.
  CurrentCase changed(std::span<const std::string> words) const;
  const CurrentCase& current() const;

  void show_change(std::span<const std::string> words);
  void start(const CurrentCase& request);
  ExitCode on_case(const std::string& command, std::span<const std::string> words);
  ExitCode sweep(std::span<const std::string> words);
  void save(std::span<const std::string> words);
  void undo();

  Words defaults_;
  Console& console_;
  std::vector<CurrentCase> cases_;  // the last is current, and the others are for `undo`
  std::string saved_path_;
  bool has_ended_ = false;
};

}  // namespace tilecalc::app
