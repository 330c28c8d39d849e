#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/common/command.h"
#include "lib/analysis/run/run.h"
#include "lib/analysis/sweep/axis.h"

// The flags that several commands have.
namespace tilecalc::app {

/// What a command that takes cases is told.
struct CaseOptions {
  std::vector<std::string> arguments;
  CaseOverrides overrides;
  std::vector<std::string> override_arguments;  // the flags that gave `overrides`, to repeat them in a command
  Shard shard;
  bool json = false;
  std::vector<std::string> get;
  int threads = Threads::available();

  /// Whether standard output is for a program, with one row for each case.
  bool prints_rows() const { return json || !get.empty(); }
};

inline constexpr const char* kAnyCasesHelp = "Files, folders, - for standard input, or one case in words";

void add_threads_flag(Flags& flags, int& threads);
Flag add_platform_flag(Flags& flags, Flags::Text help, CaseOptions& options);

/// `--platform` and `--set`, which it returns.
std::vector<Flag> add_platform_flags(Flags& flags, CaseOptions& options);

/// The cases, the platform flags, `--json`, `--get`, `--strict`, `--allow`, `--shard` and `--threads`. If `axes` is not
/// null, `--get` takes their names too, and so the flag that fills them must be declared first.
void add_case_flags(Flags& flags, Flags::Text cases_help, Context& context, CaseOptions& options,
                    const std::vector<AxisText>* axes = nullptr);

/// The flags that `run` shares with `--run`.
struct ExecutionFlags {
  /// Returns the flags, so that the caller can make them need another.
  std::vector<Flag> add_to(Flags& flags);

  /// Adds `--run` too, which the others then need.
  void add_as_optional(Flags& flags, Flags::Text help);

  RunOptions options_under(const WarningPolicy& policy) const;
  std::optional<RunOptions> options_if_asked(const WarningPolicy& policy) const {
    return is_asked ? std::optional(options_under(policy)) : std::nullopt;
  }

  RunOptions given{.max_memory = default_max_memory()};
  bool is_asked = false;
};

/// What `ops` and `platforms` are told.
struct ListOptions {
  std::optional<std::string> name;
  bool json = false;
};

void add_list_flags(Flags& flags, Flags::Text name_help, ListOptions& options);
void add_html_flag(Flags& flags, std::string& path);
Flag add_pin_flag(Flags& flags, const Catalogue& operators, std::vector<std::string>& pinned);

}  // namespace tilecalc::app
