#pragma once

#include <cstdint>
#include <vector>

#include "lib/model/outline.h"
#include "lib/model/plan.h"
#include "lib/model/routine.h"
#include "ops/batch_norm_grad/problem.h"

// What the strategies' outlines share.
namespace tilecalc::batch_norm_grad {

// Places in `dimensions_of`.
inline constexpr size_t kRowAxis = 0;
inline constexpr size_t kChannelAxis = 1;
inline constexpr size_t kColumnAxis = 2;

std::vector<Dimension> dimensions_of(const View& view, const View& tile);

/// The tile of a division whose dimensions are those of `dimensions_of`.
View tile_of(const Division& division);

/// The loops over the tiles of dy and x.
class Loops {
 public:
  Loops(const View& view, Dtype dtype) : view_(view), size_(element_size(dtype)) {}

  /// Reads dy and x, and sums them for each channel.
  VectorLoop sums(const View& tile) const;

  /// Reads dy, and in training x too. If the sums have read them, the chip has touched so many elements of each since.
  VectorLoop dx(const View& tile, bool reads_x, std::optional<double> elements_since = std::nullopt) const;

 private:
  TileCopy copy_of(const View& tile) const;

  View view_;
  int64_t size_;
};

std::shared_ptr<const Routine> routine_of(std::vector<Loop> loops);

/// Training where each core has whole channels, and reads dy and x `reads` times.
Outline outline_by_channels(const Plan& plan, const View& view, const View& tile,
                            const Division::RangeOfCore& channels_of, int64_t reads);

}  // namespace tilecalc::batch_norm_grad
