#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/model/execution.h"

namespace tilecalc {

/// Above this, the reference computes only a sample of an output.
inline constexpr int64_t kMostVerifiedMultiplyAdds = 1'000'000'000;

/// The elements of an output that are compared.
struct Selection {
  std::vector<Range> pieces;  // in order and apart; each is a task for a thread
  int64_t batch;              // the most that the reference is asked for at once
};

/// `terms` is the number of products in an element, or 0 if the output is not a sum of products.
Selection all_of(int64_t elements, int64_t terms);

/// Short runs from every tile: at its first corner, at its last, and at places that the seed chooses.
Selection sample_of(std::span<const Region> tiles, int64_t terms, uint64_t seed);

}  // namespace tilecalc
