#pragma once

#include <cstdint>

#include "ops/built_in.h"
#include "ops/conv2d/blocks.h"
#include "ops/conv2d/route/route.h"
#include "ops/cube/problem.h"

// tilecalc's own tiling of a convolution: a model of what the cube unit needs, and not CANN's.
//
// The outputs of a channel form a grid, and a tile is some channels by a rectangle of it. The sum runs over steps: one
// tap of one fractal's width of input channels.
namespace tilecalc::conv2d {

/// How a tile's input gets into L1: as whole rows, as the window under the tile, or gathered position by position.
/// The grid is the output plane in `kHw`, and otherwise that plane as one row.
enum class Mode : uint8_t { kM, kHw, kDma };

/// A tile of an edited plan that has more positions or channels is not computed.
inline constexpr int64_t kLongestTileSide = 8192;

struct Tiling {
  int64_t batch, groups, ci, co, hi, wi, ho, wo, kh, kw, strideH, strideW, dilationH, dilationW, padTop, padLeft,
      insertH, insertW;
  int64_t batchDim{}, nDim{}, hDim{}, wDim{}, singleBatch{}, singleN{}, singleH{}, singleW{};
  int64_t nL1{}, hL1{}, wL1{}, kL1{}, mL0{}, nL0{}, kL0{}, aL1Bytes{}, bL1Bytes{}, biasL1Bytes{};
  TILECALC_FIELDS(batch, groups, ci, co, hi, wi, ho, wo, kh, kw, strideH, strideW, dilationH, dilationW, padTop,
                  padLeft, insertH, insertW, batchDim, nDim, hDim, wDim, singleBatch, singleN, singleH, singleW, nL1,
                  hL1, wL1, kL1, mL0, nL0, kL0, aL1Bytes, bL1Bytes, biasL1Bytes)

  int64_t taps() const { return kh * kw; }

  /// Of each tile's sum.
  int64_t steps(Dtype dtype) const { return ceil_div(ci, cube::fractal_depth(dtype)) * taps(); }

  /// Of x as it is stored, before zeros are put between its pixels.
  int64_t stored_height() const { return ceil_div(hi, insertH); }
  int64_t stored_width() const { return ceil_div(wi, insertW); }

  int64_t grid_rows(Mode mode) const { return mode == Mode::kHw ? ho : 1; }
  int64_t grid_columns(Mode mode) const { return mode == Mode::kHw ? wo : ho * wo; }

  /// The four counts of blocks are positive.
  BlockAxes<Range> share_of(Mode mode, int64_t block) const;

  /// The inputs under these outputs, those of the padding included.
  Range rows_under(Range rows) const {
    return {.begin = (rows.begin * strideH) - padTop, .size = inputs_under(rows.size, strideH, kh, dilationH)};
  }
  Range columns_under(Range columns) const {
    return {.begin = (columns.begin * strideW) - padLeft, .size = inputs_under(columns.size, strideW, kw, dilationW)};
  }
};

/// The tiling key, whose decimal digits are these.
struct Key {
  bool transposed;
  bool has_bias;
  int64_t type;
  Mode mode;

  static Key of(uint64_t number);
  uint64_t number() const;
};

bool has_key(Mode mode, uint64_t number);

/// A routed case as a forward convolution. A transposed one becomes that when its input is spread out with zeros.
struct Forward : Problem {
  int64_t row_spacing;  // of the given input's rows, in the spread one
  int64_t column_spacing;
  bool splits_width;
  int64_t copied_bytes;  // of the inputs that the front end converts or makes dense

  Message summary() const {
    return Message("{} x {} planes of {} x {} in {}, each output summing {} x {} taps of {} channels", batch,
                   out_channels, height.output, width.output, dtype, height.taps, width.taps, in_channels / groups);
  }
};

/// For a case whose output is not empty.
Forward forward_problem(const Case& request, const Problem& problem, const Routing& routing);

Attempt attempt(Mode mode, const Forward& problem, const Platform& platform);
Stages stages(const Plan& plan);
void rules(FieldCheck& check);

}  // namespace tilecalc::conv2d
