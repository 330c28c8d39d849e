#pragma once

#include <span>

#include "lib/model/explanation.h"
#include "lib/timing/estimate.h"

namespace tilecalc::timing {

/// Writes the steps of a built-in's kernel. Its cost grows with the kinds of cores' shares, and not with the tiles.
/// Blocks beyond the chip's cores wait for their turn.
void record(const Routine& routine, std::span<const Sharing> sharings, const Chip& chip, Recording& recording);

}  // namespace tilecalc::timing
