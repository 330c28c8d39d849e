#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/common/command.h"
#include "lib/analysis/shell/current_case.h"

namespace tilecalc::app {

inline constexpr auto kShellCommands =
    std::to_array<std::string_view>({"tile", "run", "explain", "sweep", "diff", "tune", "report", "load", "save",
                                     "check", "undo", "ops", "platforms", "help", "quit", "exit"});

/// Executes the lines of the shell, which come from a prompt or from a script. It turns each line into a change of the
/// current case, or into the arguments of an ordinary command.
class Session {
 public:
  using Arguments = std::vector<std::string>;

  /// Every new case starts with the `defaults`, which are `-p` and `--set` with their values.
  Session(Arguments defaults, Catalogue& operators, Console& console)
      : defaults_(std::move(defaults)), operators_(operators), console_(console) {}

  /// Executes one line. If this throws an error, the current case is unchanged.
  ExitCode execute(Arguments arguments);

  bool has_ended() const { return has_ended_; }

  /// Returns the operator of the current case, or null before the first case.
  const Operator* op() const { return cases_.empty() ? nullptr : operators_.find(cases_.back().op_name()); }

 private:
  /// Returns the current case with these changes, or a new case if they start with an operator's name.
  CurrentCase case_with(std::span<const std::string> arguments) const;
  const CurrentCase& current() const;

  void show_change(std::span<const std::string> arguments);
  void start(const CurrentCase& request);
  ExitCode command_on_case(const std::string& command, std::span<const std::string> arguments);
  ExitCode command_on_axes(const std::string& command, std::span<const std::string> arguments);
  ExitCode diff(const Arguments& arguments);
  void change_case(const std::string& command, const Arguments& arguments);
  void load(std::span<const std::string> arguments);
  void save(std::span<const std::string> arguments);
  void undo();
  ExitCode help(const std::string& topic);
  ExitCode dispatch(const std::string& command, Arguments arguments, const Arguments& flags);

  Arguments defaults_;
  Catalogue& operators_;  // a line that loads operators adds them for the rest of the session
  Console& console_;
  std::vector<CurrentCase> cases_;  // the last is current, and the others are for `undo`
  std::string saved_path_;
  bool has_ended_ = false;
};

}  // namespace tilecalc::app
