#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "lib/analysis/run/python_reference.h"
#include "lib/base/system/threads.h"
#include "lib/model/operator.h"
#include "lib/model/run_report.h"

namespace tilecalc {

struct RunOptions {
  uint64_t seed = 0;
  int64_t repeat = 1;
  int64_t shown_values = 8;  // how many leading values of each output the report keeps
  bool verify = true;
  Criterion criterion = Criterion::kDefault;
  int64_t max_memory = std::numeric_limits<int64_t>::max();
  WarningPolicy policy{};
  bool is_dry = false;  // make only the checks
  Timing timing = Timing::kNone;
  std::string reference{};                // in place of each case's own
  std::span<const Tensor> own_outputs{};  // of the case's own tiling, which judge where nothing else does

  /// Python takes long to start, so the copies of these options share one process.
  std::shared_ptr<PythonReference> python = std::make_shared<PythonReference>();
};

/// Returns half of this machine's memory.
int64_t default_max_memory();

/// Gathers the inputs, executes the plan of an accepted `result`, and judges the outputs. Before it allocates anything,
/// it throws `NotRun` if the operator has no kernel or the case needs more than `max_memory`.
RunReport run(const Case& request, const Result& result, const RunOptions& options, Threads& threads);

}  // namespace tilecalc
