#pragma once

#include <cstdint>
#include <functional>

#include "lib/base/system/caches.h"
#include "lib/exec/launch.h"
#include "ops/elementwise/tiling.h"

namespace tilecalc::elementwise {

/// Computes `count` elements of y from as many of x, which is null for a graph without an input slot.
using TileFunction = std::function<void(ReadView x, WriteView y, int64_t count, Stores)>;

/// Each core takes its tiles from the first input to the first output, through the buffers "input" and "output" of the
/// stage "main". A graph without an output slot stores from its input slot.
void map_tiles(Launch& launch, const std::function<TileRun(Core&)>& run_of, const TileFunction& compute);

/// The result refers to `tiling`.
std::function<TileRun(Core&)> runs_of(const CompactTiling& tiling);

/// A graph that ignores x.
TileFunction fill_with(double value);

}  // namespace tilecalc::elementwise
