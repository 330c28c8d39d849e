#pragma once

#include "lib/tiling/field_check.h"
#include "ops/elementwise/tiling.h"

namespace tilecalc::elementwise {

/// The cores' runs must follow one another to the end of x. If the kernel `moves_whole_blocks`, that is the end of its
/// last block. It does nothing for a plan that is invalid already.
void check_runs(FieldCheck& check, const RunOfCore& run_of, bool moves_whole_blocks);

}  // namespace tilecalc::elementwise
