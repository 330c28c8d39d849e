#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "lib/model/execution.h"
#include "lib/model/reference.h"

namespace tilecalc {

/// If an output takes more multiply-adds than this, the reference computes only a sample of it.
inline constexpr int64_t kMostVerifiedMultiplyAdds = 1'000'000'000;

/// The elements of an output that are compared, in the pieces that its reference is asked for.
struct Selection {
  int64_t pieces;
  std::function<void(int64_t piece, Runs&)> runs_of;
};

/// Selects every element.
Selection all_of(int64_t elements, const std::optional<Products>& products = std::nullopt);

/// Selects these runs, which may come in any order.
Selection selection_of(std::span<const Range> runs, const Products& products);

/// Draws short runs of elements from every tile: at its first corner, at its last, and where the seed chooses. They
/// are sorted and disjoint. `terms` is the number of products that each element sums.
std::vector<Range> sample_of(std::span<const Region> tiles, int64_t terms, uint64_t seed);

}  // namespace tilecalc
