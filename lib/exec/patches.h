#pragma once

#include "lib/exec/product.h"

// The inner loops of a product. Each sums a patch of a tile in registers, and then adds that to the tile.
namespace tilecalc::cube {

/// The most columns of a panel. It is a multiple of the vector's length.
int64_t panel_width();

/// Adds `left`·`panel` to as many rows of `sums` as `left` has. The panel is dense, with `vectors` in each of its rows.
void add_panel(const Gathered& left, const float* panel, int64_t vectors, float* sums, int64_t pitch);

/// The same for a right operand that is gathered too. The terms of `left` must be adjacent.
void add_gathered(const Gathered& left, const Gathered& right, float* sums, int64_t pitch);

}  // namespace tilecalc::cube
