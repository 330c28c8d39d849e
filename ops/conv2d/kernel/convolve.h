#pragma once

#include <cstdint>
#include <span>

#include "lib/model/view.h"
#include "ops/conv2d/plan.h"

namespace tilecalc::conv2d {

/// Adjacent positions in one row of the output.
struct Line {
  int64_t row;
  Range columns;
};

/// The data of one sample and one group, each from its first channel on.
struct GroupData {
  ReadView x;
  ReadView weight;
  bool transposed;  // then the weights are [ci, co, kh, kw], and their taps run backwards
};

struct OutputTile {
  Range channels;  // in the group
  std::span<const Line> lines;
  std::span<const float> bias;  // for each of the channels, or empty
  WriteView y;                  // the first position of the first line, in the first of the channels

  WriteView y_at(int64_t row, int64_t column, const Tiling& tiling) const {
    return y.from(((row - lines.front().row) * tiling.wo) + column - lines.front().columns.begin);
  }
};

/// Computes a tile as a product of the weights and the unfolded input, of which a run of terms exists at a time.
void convolve_unfolded(const Tiling& tiling, const GroupData& data, const OutputTile& tile);

/// With few output channels, unfolding costs more than multiplying. This computes such a tile from a padded copy of the
/// window under it. It returns false, having done nothing, for a tile that it does not suit.
bool convolve_directly(const Tiling& tiling, const GroupData& data, const OutputTile& tile);

}  // namespace tilecalc::conv2d
