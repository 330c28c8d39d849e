#pragma once

#include <cstdint>

#include "lib/tiling/split.h"

namespace tilecalc::conv2d {

/// The four axes along which cores can share out a convolution.
template <class T>
struct BlockAxes {
  T pairs;  // of a sample and a group
  T channels;
  T rows;
  T columns;
};

/// The splits that give the busiest core least. Of equal ones it takes that with the fewest cores, and then the most
/// along pairs, rows and columns in this order. No core is left idle.
BlockAxes<Split> choose_blocks(const BlockAxes<int64_t>& extents, int64_t cores);

}  // namespace tilecalc::conv2d
