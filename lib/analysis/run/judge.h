#pragma once

#include <optional>
#include <vector>

#include "lib/analysis/run/run.h"

namespace tilecalc {

/// What a run's outputs are compared with. An output without golden values or a reference is only described.
struct Judge {
  /// Each output's golden values. They come from the case, or from running the same inputs under another tiling.
  std::vector<std::optional<Tensor>> goldens{};
  std::vector<std::optional<Tensor>> answers{};  // from a Python reference, in float64
  Reference reference{};                         // the operator's own
  bool has_general_tolerance = false;            // for golden values and answers, if there is no `reference`
  int64_t multiply_adds = 0;                     // what the reference would need for the whole first output

  const Tensor* golden(size_t output) const;
  const Tensor* answer(size_t output) const;

  /// Returns true if only a sample of the first output is compared, for which the execution must list its tiles. Golden
  /// values are always compared in full, however long the reference takes to give their tolerance.
  bool takes_sample() const;
};

/// Compares one output of a report's `memory` as the judge says.
Comparison compare_output(size_t index, const Judge& judge, const RunOptions& options, const RunReport& report,
                          Threads& threads);

bool fails(const RunProblem& problem, const WarningPolicy& policy);

/// Fills in the verdict of a report from its `execution` and its `outputs`.
void give_verdict(RunReport& report, const RunOptions& options);

/// Fills in the outputs and the verdict of a report, from its `memory` and its `execution`.
void judge_run(const Case& request, const Result& result, const Judge& judge, const RunOptions& options,
               Threads& threads, RunReport& report);

}  // namespace tilecalc
