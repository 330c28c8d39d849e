#pragma once

#include <optional>

#include "lib/sim/run.h"

// What can be told from the outputs once a run has ended.
namespace tilecalc::sim {

/// Describes the tensors of a run, and if it has reached its end, reports the output bytes that it has not written.
/// What it has written to a program's allocations goes into the file.
void describe_tensors(Run& run, bool has_finished, int file, Outcome& outcome);

struct Difference {
  size_t tensor;
  int64_t offset;
  Origin writer;
};

/// Returns the first byte that a run has written to an output, and that differs from what the file holds. For a
/// program, it returns the first of each allocation.
std::vector<Difference> first_differences(const Run& run, const Outcome& outcome, int file);

}  // namespace tilecalc::sim
