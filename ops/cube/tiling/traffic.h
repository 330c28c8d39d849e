#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ops/cube/tiling/tiling.h"

namespace tilecalc::cube {

/// The elements that one product loads into L1, given what its slots keep from block to block.
struct Loads {
  int64_t a;
  int64_t b;
  int64_t bias;
};

Loads loads_of(const CubeTiling& tiling);

/// The order of the blocks and what L1 keeps, for a person.
std::vector<std::string> schedule_remarks(const CubeTiling& tiling);

}  // namespace tilecalc::cube
