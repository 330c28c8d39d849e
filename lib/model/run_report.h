#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/execution.h"

namespace tilecalc {

/// `kDefault` allows each element the error that its reference states. The others are CANN's.
enum class Criterion : uint8_t { kDefault, kCann, kClose, kMsopst };

std::string_view to_text(Criterion criterion);
std::optional<Criterion> parse_criterion(std::string_view name);
Names criterion_names();

struct Comparison {
  double max_error = 0;    // absolute; infinite if a NaN or an infinity stands on one side only
  int64_t mismatches = 0;  // elements beyond the criterion's bound, of which some criteria allow a share
  int64_t compared = 0;
  bool only_zeros = false;      // each wanted value is 0 or not finite, which a broken kernel could give too
  std::string failure;          // empty if the output passes
  int64_t failed_element = -1;  // the one that `failure` names, if any
};

struct Statistics {
  struct Spread {
    double min;
    double max;
    double mean;
  };

  std::optional<Spread> spread;  // of the values that are not NaN, if there are any
  int64_t nans = 0;
};

struct OutputReport {
  std::string_view name;
  std::optional<size_t> position{};  // in a dynamic output
  TensorType type;
  std::vector<double> values;  // the leading ones
  Statistics statistics;
  bool against_golden = false;
  bool sampled = false;  // only a sample of its elements was compared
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
  bool is_dry = false;                // no value was computed, so there are no outputs
  std::string retiling{};             // the flags of the other tiling that gave the golden values, if one did
  std::vector<RunProblem> tolerated;  // the problems that do not fail the run
  std::vector<std::string> failures;  // a line for each other problem, and for each wrong output

  bool passed() const { return failures.empty(); }

  bool sampled() const;
  bool compared_only_zeros() const;

  /// What the outputs were compared with: "reference", "golden", "mixed", "retile" or "none".
  std::string_view against() const;
};

}  // namespace tilecalc
