#pragma once

#include <optional>
#include <vector>

#include "lib/analysis/run/run.h"

namespace tilecalc {

/// What an execution's outputs are compared with. An output that has neither golden values nor a reference is only
/// described.
struct Judge {
  /// By output. They may come from the case, or from an execution of the same inputs under another tiling.
  std::vector<std::optional<Tensor>> goldens{};
  Reference reference{};
  int64_t multiply_adds = 0;  // that the reference would take for the whole first output

  const Tensor* golden(size_t output) const;

  /// Whether only a sample of the first output is compared, for which the execution must list its tiles. Golden values
  /// are compared whole, however long the reference takes to give their tolerance.
  bool takes_sample() const;
};

/// Fills in the outputs and the verdict of a report, from its `memory` and its `execution`.
void judge_run(const Case& request, const Result& result, const Judge& judge, const RunOptions& options,
               Threads& threads, RunReport& report);

}  // namespace tilecalc
