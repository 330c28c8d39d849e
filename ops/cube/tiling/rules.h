#pragma once

#include "lib/tiling/field_check.h"
#include "ops/cube/tiling/tiling.h"

namespace tilecalc::cube {

/// States the rules of a product's tiling, whose fields have passed `FieldCheck::counts`.
void check_product(FieldCheck& check, const CubeTiling& tiling);

}  // namespace tilecalc::cube
