#pragma once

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

/// Why the case is rejected, if it is for its signature or its chip.
std::optional<Message> fault_in(const Case& request);

/// For a case without a fault.
cube::Problem problem_of(const Case& request);

}  // namespace tilecalc::matmul
