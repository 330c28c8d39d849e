#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "lib/base/system/caches.h"
#include "lib/model/view.h"

// What happens inside one tile, where the order of additions is free.
namespace tilecalc::batch_norm_grad {

/// Follows each list of floats, so that a vector may be loaded from any of them.
inline constexpr int64_t kVectorSlack = 16;

/// dβ and dγ, or a part of them, for each of some adjacent channels.
struct Sums {
  std::vector<float> dbeta;
  std::vector<float> dgamma;

  void resize(int64_t channels) {
    dbeta.resize(channels + kVectorSlack);
    dgamma.resize(channels + kVectorSlack);
  }

  void add(const Sums& other) {
    std::ranges::transform(dbeta, other.dbeta, dbeta.begin(), std::plus());
    std::ranges::transform(dgamma, other.dgamma, dgamma.begin(), std::plus());
  }
};

/// A tile where it lies. With a `channel_stride` of 1 the channels come last, and there is one column.
struct Tile {
  int64_t rows, channels, columns;
  int64_t row_stride, channel_stride;
  ReadView dy;
  ReadView x;  // null in a stage that does not read it
};

/// From the tile's first channel on.
struct ChannelValues {
  const float* mean = nullptr;
  const float* rstd = nullptr;
  const float* scale = nullptr;
};

/// The brackets of a term of dγ: ((x − μ)·dy)·ρ, or ((x − μ)·ρ)·dy.
enum class TermOrder : uint8_t { kDyFirst, kRstdFirst };

/// Gives ρ = 1 / √(variance + ε) for so many channels.
void reciprocal_roots(const float* variances, int64_t channels, float epsilon, std::vector<float>& rstd);

void sum_tile(const Tile& tile, const ChannelValues& values, TermOrder order, Sums& sums);

/// Adds up `rows` rows of partial sums, which are `pitch` floats apart.
void sum_partials(const float* dbeta, const float* dgamma, int64_t rows, int64_t pitch, int64_t channels, Sums& sums);

/// `dx` has the tile's strides.
void training_dx(const Tile& tile, const ChannelValues& values, const Sums& sums, float reciprocal, WriteView dx,
                 Stores stores);
void inference_dx(Tile tile, const ChannelValues& values, WriteView dx, Stores stores);

}  // namespace tilecalc::batch_norm_grad
