#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/analysis/run/run.h"
#include "lib/formats/results/expectation.h"
#include "lib/formats/results/result_keys.h"

namespace tilecalc {

struct CheckOptions {
  bool update = false;
  std::vector<std::string> pinned;  // further keys for each new `expect`
  std::optional<RunOptions> run;    // present if the cases are executed too
  WarningPolicy policy;
};

/// How one case compares with its `expect`.
struct Verdict {
  Result result{};
  json::Value row{};  // the result as JSON, with its run and its explanation where those were made
  std::vector<Difference> differences{};
  std::vector<std::string> failures{};  // a line for each reason why the case fails

  // Under `update`, if the case needs it: its new `expect`, and a line for each change.
  json::Value new_expect{};
  std::vector<std::string> changes{};

  bool was_run = false;
  std::string_view why_not_run{};  // `NotRun::reason`, if a run was asked for and could not be made
  bool needs_run = false;          // it expects something of a run, and none was asked for

  bool passed() const { return failures.empty(); }
};

class Checker {
 public:
  Checker(const Catalogue& operators, const CheckOptions& options, Threads& threads)
      : keys_(operators), options_(options), threads_(threads) {}

  /// `request` was read from `object`. It gains `wants_log` if something of its explanation is expected.
  Verdict check(Case& request, const json::Node& object) const;

 private:
  std::optional<json::Node> expectation_of(const Case& request, const json::Node& object) const;
  std::optional<RunReport> run_if_asked(const Case& request, Verdict& verdict) const;

  ResultKeys keys_;
  const CheckOptions& options_;
  Threads& threads_;
};

/// The case with its platform and a new `expect`, ready to be checked. `run` may be null.
json::Value recorded_case(const Case& request, const Result& result, const RunReport* run,
                          std::span<const std::string> pinned);

}  // namespace tilecalc
