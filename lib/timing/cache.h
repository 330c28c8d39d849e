#pragma once

#include <vector>

#include "lib/timing/recording.h"

namespace tilecalc::timing {

/// The rows of a tensor that a step touches.
struct Footprint {
  StepId step;
  uint32_t stream;
  uint32_t tensor;
  bool is_staggered = false;  // each core starts at another of the rows' columns
  int64_t offset;
  int64_t length;
  int64_t pitch = 0;
  int64_t rows = 1;
};

/// Passes the footprints through L2 in the order of their time, and sets the streams' `missed_bytes` and `crowding`.
/// L2 starts empty, and drops the lines that have lain longest unused.
void pass_through_l2(std::vector<Footprint> footprints, double l2_size, Recording& recording);

}  // namespace tilecalc::timing
