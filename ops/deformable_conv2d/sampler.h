#pragma once

#include <cstdint>

#include "lib/model/view.h"
#include "ops/deformable_conv2d/tiling.h"

namespace tilecalc::deformable_conv2d {

/// The points that a vector core samples at once, and where the data of their output row lie.
struct Slide {
  int64_t row;  // in its image
  Range columns;
  Range groups;  // deformable ones
  bool packed;   // then the corners are summed in pairs
  ReadView image;
  ReadView offsets;      // of the slide's first point, in the first plane
  WriteView deform_out;  // the slide's first sample
  WriteView workspace;   // the row's first sample
};

/// Samples each point bilinearly, times its mask, into both `deform_out` and the workspace.
void sample(const Tiling& tiling, const Slide& slide);

}  // namespace tilecalc::deformable_conv2d
