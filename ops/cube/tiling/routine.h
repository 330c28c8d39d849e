#pragma once

#include "lib/model/routine.h"
#include "ops/cube/tiling/tiling.h"

namespace tilecalc::cube {

/// The loop of a Matmul object in the Norm configuration, for which the tiling is made. The caller adds what each
/// factor loads, and how the cores share it.
CubeLoop loop_of(const CubeTiling& tiling, const Operands& operands, size_t column_axis);

}  // namespace tilecalc::cube
