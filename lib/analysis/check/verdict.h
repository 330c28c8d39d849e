#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/analysis/columns.h"
#include "lib/analysis/run/run.h"
#include "lib/formats/results/expectation.h"
#include "lib/formats/results/result_keys.h"

namespace tilecalc {

struct CheckOptions {
  bool update = false;
  std::vector<std::string> pinned;  // further keys for each new `expect`
  std::vector<std::string> shown;   // the keys that are printed of each row
  std::optional<RunOptions> run;    // present if the cases are executed too
  WarningPolicy policy;
};

/// How one case compares with its `expect`.
struct Verdict {
  Result result{};
  json::Value row{};  // the result as JSON, with its run and its explanation if those were made
  std::vector<Difference> differences{};
  std::vector<std::string> failures{};  // a line for each reason why the case fails

  // If `update` has to change the case, these hold its new `expect` and a line for each change.
  json::Value new_expect{};
  std::vector<std::string> changes{};

  bool was_run = false;
  bool expects_run = false;  // the `expect` has keys of a run
  bool compared_only_zeros = false;
  bool pins_false_alarm = false;  // the `expect` has a warning that an earlier release gave wrongly

  // If a run was asked for and could not be made, these hold the `reason` and the message of `NotRun`.
  std::string_view why_not_run{};
  std::string refusal_to_run{};

  bool failed() const { return !failures.empty(); }
  bool skipped() const { return !failed() && !why_not_run.empty(); }
  bool passed() const { return !failed() && !skipped(); }

  /// A skipped case is a finding only if a part of its `expect` went unchecked.
  bool is_finding() const { return failed() || (skipped() && expects_run); }
};

class Checker {
 public:
  Checker(const Catalogue& operators, const CheckOptions& options, Threads& threads)
      : keys_(operators), options_(options), threads_(threads) {}

  /// Tests the assertions on a result, and returns whether any was decided. A case then needs no `expect`.
  using Asserter = std::function<bool(const ResultView&)>;

  /// `request` was read from `object`. This sets its `wants_log` if a key under `explain` is expected or pinned.
  Verdict check(Case& request, const json::Node& object, const Asserter& test_assertions) const;

 private:
  std::optional<json::Node> expectation_of(const Case& request, const json::Node& object) const;
  std::optional<RunReport> run_if_asked(const Case& request, Verdict& verdict) const;

  ResultKeys keys_;
  const CheckOptions& options_;
  Threads& threads_;
};

/// Returns the case as JSON, with its platform and a new `expect`, ready for `tilecalc check`. `run` may be null.
json::Value recorded_case(const Case& request, const Result& result, const RunReport* run,
                          std::span<const std::string> pinned);

/// How many cases of one operator reached each of its strategies, and each tiling key.
struct Reach {
  struct Count {
    std::string_view name;
    int64_t cases = 0;
  };

  explicit Reach(const Operator& op) {
    for (const Strategy* strategy : op.strategies) listed.push_back({.name = strategy->name});
  }

  void count(const Result& result) {
    if (result.plan) ++keys[result.plan->key];
    if (!result.plan) {
      ++(result.accepted() ? without_plan : rejected);
    } else if (const auto index = index_of(listed, result.strategy_name())) {
      ++listed[*index].cases;
    } else {
      ++unlisted[result.strategy_name()];
    }
  }

  std::vector<Count> listed;                     // in the operator's order
  std::map<std::string_view, int64_t> unlisted;  // strategies that the operator used without declaring them
  std::map<uint64_t, int64_t> keys;              // one strategy may have many keys, each a kernel of its own
  int64_t without_plan = 0;
  int64_t rejected = 0;
};

}  // namespace tilecalc
