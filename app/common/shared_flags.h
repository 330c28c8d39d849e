#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/common/command.h"
#include "lib/analysis/predicate.h"
#include "lib/analysis/run/run.h"
#include "lib/analysis/sweep/axis.h"

namespace tilecalc::app {

/// The options of every command that takes cases.
struct CaseOptions {
  std::vector<std::string> arguments;
  CaseOverrides overrides;
  std::vector<std::string> override_arguments;  // the flags that gave `overrides`, to repeat them in a command
  Shard shard;
  bool is_sharded = false;  // also if a sweep has taken `shard` for its points
  bool json = false;
  bool csv = false;
  std::vector<std::string> get;
  std::vector<Predicate> assertions;
  bool runs = false;  // the command executes its cases
  int threads = Threads::available();

  /// Returns true if standard output is for a program, with one row for each case.
  bool prints_rows() const { return json || csv || !get.empty(); }
};

inline constexpr const char* kAnyCasesHelp = "Files, folders, - for standard input, or one case in words";

void add_threads_flag(Flags& flags, int& threads);
Flag add_platform_flag(Flags& flags, Flags::Text help, Context& context, CaseOptions& options);

/// Declares `--platform` and `--set`, and returns both.
std::vector<Flag> add_platform_flags(Flags& flags, Context& context, CaseOptions& options);

/// Declares `--strict` and `--allow`.
void add_policy_flags(Flags& flags, WarningPolicy& policy);

/// Declares the cases, and the flags that every command on cases has. If `axes` is not null, `--get` accepts their
/// names too, so the flag that fills them must be declared first.
void add_case_flags(Flags& flags, Flags::Text cases_help, Context& context, CaseOptions& options,
                    const std::vector<AxisText>* axes = nullptr);

// These two follow `add_case_flags`.
void add_assert_flag(Flags& flags, Context& context, CaseOptions& options, const std::vector<AxisText>* axes = nullptr);
Flag add_csv_flag(Flags& flags, CaseOptions& options);

void add_vary_flag(Flags& flags, Flags::Text help, std::vector<AxisText>& axes);

/// Declares `--vary` and `--max-points`.
void add_axis_flags(Flags& flags, std::vector<AxisText>& axes, int64_t& max_points);
std::vector<Variable> variables_of(const std::vector<AxisText>& axes);

/// The flags that `tilecalc run` shares with `check --run` and `sweep --run`.
struct ExecutionFlags {
  /// Declares the flags and returns them, so that the caller can make them need another flag.
  std::vector<Flag> add_to(Flags& flags);

  /// The same for those that leave the outputs judged.
  std::vector<Flag> add_judge_flags(Flags& flags);

  /// Declares `--run`, and then the other flags, each of which needs `--run`.
  void add_as_optional(Flags& flags, Flags::Text help);

  RunOptions options_under(const WarningPolicy& policy) const;
  std::optional<RunOptions> options_if_asked(const WarningPolicy& policy) const {
    return is_asked ? std::optional(options_under(policy)) : std::nullopt;
  }

  RunOptions given{.max_memory = default_max_memory()};
  bool is_asked = false;
};

/// The options of `ops` and `platforms`.
struct ListOptions {
  std::optional<std::string> name;
  bool json = false;
};

void add_list_flags(Flags& flags, Flags::Text name_help, ListOptions& options);
void add_html_flag(Flags& flags, std::string& path);
void add_trace_flag(Flags& flags, std::string& path);
Flag add_pin_flag(Flags& flags, Context& context, std::vector<std::string>& pinned);

}  // namespace tilecalc::app
