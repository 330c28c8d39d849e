#pragma once

#include <cstdint>
#include <span>

#include "lib/tiling/split.h"
#include "ops/conv2d/plan.h"

namespace tilecalc::conv2d {

/// Adjacent positions in one row of the output.
struct Line {
  int64_t row;
  Range columns;
};

/// The data of one sample and one group, each from its first channel on.
struct GroupData {
  const void* x;
  Dtype x_dtype;
  const void* weight;
  Dtype weight_dtype;
  bool transposed;  // then the weights are [ci, co, kh, kw], and their taps run backwards
};

struct OutputTile {
  Range channels;  // in the group
  std::span<const Line> lines;
  std::span<const float> bias;  // for each of the channels, or empty
  void* y;                      // the first position of the first line, in the first of the channels
  Dtype dtype;

  void* address_of(int64_t row, int64_t column, const Tiling& tiling) const {
    const int64_t element = ((row - lines.front().row) * tiling.wo) + column - lines.front().columns.begin;
    return static_cast<std::byte*>(y) + (element * element_size(dtype));
  }
};

/// Computes a tile as a product of the weights and the unfolded input, of which a run of terms exists at a time.
void convolve_unfolded(const Tiling& tiling, const GroupData& data, const OutputTile& tile);

/// With few output channels, unfolding costs more than multiplying. This computes such a tile from a padded copy of the
/// window under it. It returns false, having done nothing, for a tile that it does not suit.
bool convolve_directly(const Tiling& tiling, const GroupData& data, const OutputTile& tile);

}  // namespace tilecalc::conv2d
