#pragma once

#include <cstdint>

#include "lib/model/dtype.h"
#include "ops/batch_norm_grad/kernel/sums.h"

// What happens inside one tile, where the order of additions is free.
namespace tilecalc::batch_norm_grad {

/// A tile where it lies. With a `channel_stride` of 1 the channels come last, and there is one column.
struct Tile {
  Dtype dtype;
  int64_t rows, channels, columns;
  int64_t row_stride, channel_stride;
  const void* dy;
  const void* x;
};

/// From the tile's first channel on.
struct ChannelValues {
  const float* mean = nullptr;
  const float* rstd = nullptr;
  const float* scale = nullptr;
};

/// The brackets of a term of dγ: ((x − μ)·dy)·ρ, or ((x − μ)·ρ)·dy.
enum class TermOrder : uint8_t { kDyFirst, kRstdFirst };

void sum_tile(const Tile& tile, const ChannelValues& values, TermOrder order, Sums& sums);

/// Adds up `rows` rows of partial sums, which are `pitch` floats apart.
void sum_partials(const float* dbeta, const float* dgamma, int64_t rows, int64_t pitch, int64_t channels, Sums& sums);

/// `dx` has the tile's strides.
void training_dx(const Tile& tile, const ChannelValues& values, const Sums& sums, float reciprocal, void* dx);
void inference_dx(const Tile& tile, const ChannelValues& values, void* dx);

}  // namespace tilecalc::batch_norm_grad
