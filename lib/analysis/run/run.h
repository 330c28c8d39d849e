#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/analysis/run/compare.h"
#include "lib/analysis/run/statistics.h"
#include "lib/base/error.h"
#include "lib/exec/launch.h"

namespace tilecalc {

/// Fails for an operator of a plugin.
void require_kernel(const Operator& op);

struct RunOptions {
  uint64_t seed = 0;
  int64_t repeat = 1;
  int64_t shown_values = 8;
  bool verify = true;
  Criterion criterion = Criterion::kDefault;
  int64_t max_memory = std::numeric_limits<int64_t>::max();
  std::vector<Hazard> allowed{};
};

/// Half of the machine's memory.
int64_t default_max_memory();

struct OutputReport {
  std::string_view name;
  TensorType type;
  std::vector<double> values;  // the leading ones
  Statistics statistics;
  bool against_golden = false;
  bool sampled = false;  // only a part of it was compared
  std::optional<Comparison> comparison{};
};

struct RunReport {
  int threads = 0;
  double seconds = 0;
  Criterion criterion = Criterion::kDefault;
  Execution execution;
  std::vector<OutputReport> outputs;  // those that the case does not mask off
  std::vector<std::string> assumed;
  GlobalMemory memory;
  Warnings tolerated;                 // the problems that do not fail the run
  std::vector<std::string> failures;  // a line for each other problem, and for each wrong output

  bool passed() const { return failures.empty(); }

  bool sampled() const;

  /// "reference", "golden", "mixed" or "none"
  std::string_view against() const;
};

/// The case needs more than `max_memory`. Nothing was allocated.
class TooLargeToRun : public Error {
 public:
  using Error::Error;
};

/// Gathers the inputs, executes the accepted `result`, and judges the outputs.
RunReport run(const Case& request, const Result& result, const RunOptions& options, Threads& threads);

}  // namespace tilecalc
