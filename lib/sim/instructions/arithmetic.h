#pragma once

#include "lib/sim/instructions/functions.h"

namespace tilecalc::sim {

/// An elementwise function with its types, and the core's modes that bear on it.
struct Arithmetic {
  const FunctionFacts* facts;
  Type target;
  Type left;
  Type right;
  bool is_fused = false;
  bool flushes = false;  // a subnormal float32 counts as 0, in a source or a result
  bool saturates = false;
  Scalar scalar{};
};

/// Stops with `unsupported_type` unless the chip has the function for these types.
Arithmetic arithmetic_of(const Core& core, Function function, Type target, Type left, Type right);

/// Computes at most `kBatchLanes` elements that lie end to end. A null source stands for the scalar. `results` has the
/// target's values, and may be a source too.
void apply(const Arithmetic& arithmetic, const std::byte* left, const std::byte* right, std::byte* results,
           int64_t count);

}  // namespace tilecalc::sim
