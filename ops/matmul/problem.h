#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "lib/base/message.h"
#include "lib/model/case.h"
#include "ops/cube/problem.h"

namespace tilecalc::matmul {

// Places in the signature.
inline constexpr size_t kA = 0;
inline constexpr size_t kB = 1;
inline constexpr size_t kBias = 2;
inline constexpr size_t kTransposeA = 0;
inline constexpr size_t kTransposeB = 1;
inline constexpr size_t kMultiCore = 2;

/// The leading extents of operands of rank 3. They are equal, or one of them is 1.
struct Batch {
  int64_t of_a = 1;
  int64_t of_b = 1;
};

struct Problem : cube::Problem {
  Dtype dtype;  // where `choose_strategy` looks for it
  std::optional<Batch> batch;
  bool multi_core;

  int64_t matrices() const { return batch ? std::max(batch->of_a, batch->of_b) : 1; }
  Message summary() const;
};

/// Why the case is rejected, if it is for its signature or its chip.
std::optional<Message> fault_in(const Case& request);

/// For a case without a fault.
Problem problem_of(const Case& request);

}  // namespace tilecalc::matmul
