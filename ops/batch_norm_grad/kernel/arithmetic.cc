#include "ops/batch_norm_grad/kernel/arithmetic.h"

#include <array>
#include <tuple>
#include <utility>

#include "lib/base/simd/streaming.h"
#include "lib/tiling/split.h"

namespace tilecalc::batch_norm_grad {
namespace {

using simd::kLanes;
using simd::Lanes;
using simd::load;
using simd::prefetch;

static_assert(kLanes <= kVectorSlack);

constexpr int64_t kRowsAtOnce = 4;

struct Terms {
  Lanes dbeta;
  Lanes dgamma;

  friend Terms operator+(const Terms& a, const Terms& b) { return {a.dbeta + b.dbeta, a.dgamma + b.dgamma}; }
};

/// Rows of adjacent elements, from element `first` on.
struct Patch {
  int64_t first, rows, stride, length;

  /// Keeps the first half, and returns the rest.
  Patch cut_rows() {
    const int64_t all = std::exchange(rows, rows / 2);
    return {.first = first + (rows * stride), .rows = all - rows, .stride = stride, .length = length};
  }

  /// The same for a single row, by whole vectors.
  Patch cut_row() {
    const int64_t all = std::exchange(length, ceil_div(length, kLanes) / 2 * kLanes);
    return {.first = first + length, .rows = 1, .stride = stride, .length = all - length};
  }
};

/// A vector's store may alias anything, so the loops here take their functions by value, and keep their sums in locals.
template <class TermsAt>
Terms sum_in_order(const Patch patch, const TermsAt terms_at) {
  const int64_t whole = align_down(patch.length, kLanes);
  const Lanes in_row = simd::first_lanes(patch.length - whole);
  Lanes dbeta;
  Lanes dgamma;
  for (int64_t row = 0; row < patch.rows; ++row) {
    const int64_t start = patch.first + (row * patch.stride);
    for (int64_t i = 0; i < whole; i += kLanes) {
      const Terms terms = terms_at(start + i);
      dbeta = dbeta + terms.dbeta;
      dgamma = dgamma + terms.dgamma;
    }
    if (whole == patch.length) continue;
    const Terms last = terms_at(start + whole);
    dbeta = dbeta + (last.dbeta & in_row);
    dgamma = dgamma + (last.dgamma & in_row);
  }
  return {dbeta, dgamma};
}

/// Lane by lane. Halving keeps the rounding error near that of the device's tree, however large the tile is. The halves
/// wait on a stack of their own, since calls would cost as much as the sums.
template <class TermsAt>
[[gnu::flatten]] Terms sum_by_halves(Patch patch, const TermsAt terms_at) {
  constexpr int64_t kMostInOrder = 32;
  struct Half {
    int64_t first, rows, length;  // of the later half, or no rows once that is being summed
    std::array<float, 2 * kLanes> earlier;
  };
  std::array<Half, 128> halves;
  size_t depth = 0;
  while (true) {
    while (patch.rows * ceil_div(patch.length, kLanes) > kMostInOrder) {
      const Patch rest = patch.rows > 1 ? patch.cut_rows() : patch.cut_row();
      Half& half = halves[depth++];
      std::tie(half.first, half.rows, half.length) = std::tie(rest.first, rest.rows, rest.length);
    }
    Terms total = sum_in_order(patch, terms_at);
    for (; depth > 0 && halves[depth - 1].rows == 0; --depth) {
      const float* earlier = halves[depth - 1].earlier.data();
      total = Terms{load(earlier), load(earlier + kLanes)} + total;
    }
    if (depth == 0) return total;
    Half& half = halves[depth - 1];
    simd::store(half.earlier.data(), total.dbeta);
    simd::store(half.earlier.data() + kLanes, total.dgamma);
    patch = {.first = half.first, .rows = std::exchange(half.rows, 0), .stride = patch.stride, .length = half.length};
  }
}

/// A lane for each channel, and the lanes beyond the last channel land in the slack. It goes along the rows, a few at a
/// time, since a walk down a column of vectors defeats the cache.
template <class TermsOf>
[[gnu::flatten]] void sum_few_rows(const Patch patch, Sums& sums, const TermsOf terms_of) {
  float* dbeta = sums.dbeta.data();
  float* dgamma = sums.dgamma.data();
  std::fill_n(dbeta, align_up(patch.length, kLanes), 0.0F);
  std::fill_n(dgamma, align_up(patch.length, kLanes), 0.0F);
  const auto add_rows = [=](int64_t row, auto rows) {
    for (int64_t channel = 0; channel < patch.length; channel += kLanes) {
      const auto terms_at = terms_of(channel);
      const int64_t first = patch.first + (row * patch.stride) + channel;
      Terms total = terms_at(first);
      for (int64_t below = 1; below < rows; ++below) total = total + terms_at(first + (below * patch.stride));
      simd::store(dbeta + channel, load(dbeta + channel) + total.dbeta);
      simd::store(dgamma + channel, load(dgamma + channel) + total.dgamma);
    }
  };
  const int64_t whole = align_down(patch.rows, kRowsAtOnce);
  for (int64_t row = 0; row < whole; row += kRowsAtOnce) add_rows(row, std::integral_constant<int64_t, kRowsAtOnce>());
  if (whole < patch.rows) add_rows(whole, patch.rows - whole);
}

/// Halving bounds the rounding error.
template <class TermsOf>
void sum_down_rows(Patch patch, Sums& sums, const TermsOf& terms_of) {
  constexpr int64_t kMostInOrder = 64;
  if (patch.rows <= kMostInOrder) return sum_few_rows(patch, sums, terms_of);
  const Patch rest = patch.cut_rows();
  Sums later;
  later.resize(patch.length);
  sum_down_rows(patch, sums, terms_of);
  sum_down_rows(rest, later, terms_of);
  sums.add(later);
}

/// The distance to the element that a walk through the tile, in runs of adjacent elements, comes to a little later.
/// It is 0 for long runs, which the processor follows better unaided.
template <class T>
int64_t prefetch_distance(const Tile& tile, int64_t run, int64_t least_rows = 1) {
  constexpr int64_t kAhead = simd::kPrefetchedBytes / sizeof(T);
  if (run >= 4 * kAhead) return 0;
  if (least_rows == 1 && (run == tile.row_stride || run >= kAhead)) return kAhead;
  return tile.row_stride * std::max(ceil_div(kAhead, run), least_rows);
}

template <class T, TermOrder Order>
void sum_typed_tile(const Tile& tile, const ChannelValues& values, Sums& sums) {
  const int64_t ahead = tile.channel_stride == 1 ? prefetch_distance<T>(tile, tile.channels, kRowsAtOnce)
                                                 : prefetch_distance<T>(tile, tile.columns);
  const auto terms_with = [ahead, dy = tile.dy.as<T>(), x = tile.x.as<T>()](Lanes mean, Lanes rstd) {
    return [=](int64_t i) {
      prefetch(dy, i + ahead);
      prefetch(x, i + ahead);
      const Lanes gradient = load(dy + i);
      const Lanes centred = load(x + i) - mean;
      return Terms{gradient, Order == TermOrder::kDyFirst ? centred * gradient * rstd : centred * rstd * gradient};
    };
  };
  if (tile.channel_stride == 1) {
    return sum_down_rows(
        {.first = 0, .rows = tile.rows, .stride = tile.row_stride, .length = tile.channels}, sums,
        [=](int64_t channel) { return terms_with(load(values.mean + channel), load(values.rstd + channel)); });
  }
  for (int64_t channel = 0; channel < tile.channels; ++channel) {
    const Patch patch{
        .first = channel * tile.channel_stride, .rows = tile.rows, .stride = tile.row_stride, .length = tile.columns};
    const Terms total = sum_by_halves(patch, terms_with(values.mean[channel], values.rstd[channel]));
    sums.dbeta[channel] = simd::sum(total.dbeta);
    sums.dgamma[channel] = simd::sum(total.dgamma);
  }
}

/// Sets dx to `formula_with(lanes_of)(element)`, where `lanes_of(list)` gives the element's channel's values.
template <Stores kStores, class T, class FormulaWith>
[[gnu::flatten]] void map_tile_by(const Tile tile, T* dx, const FormulaWith formula_with) {
  const int64_t ahead = prefetch_distance<T>(tile, tile.channels * tile.columns);
  const auto ask_ahead = [=, dy = tile.dy.as<T>(), x = tile.x.as<T>()](int64_t element) {
    prefetch(dy, element + ahead);
    if (x != nullptr) prefetch(x, element + ahead);
    if (kStores == Stores::kCached) prefetch(dx, element + ahead);
  };
  for (int64_t row = 0; row < tile.rows; ++row) {
    const int64_t row_start = row * tile.row_stride;
    if (tile.channel_stride == 1) {
      simd::generate(dx + row_start, tile.channels, kStores, [=](int64_t channel) {
        ask_ahead(row_start + channel);
        return formula_with([=](const float* list) { return load(list + channel); })(row_start + channel);
      });
      continue;
    }
    for (int64_t channel = 0; channel < tile.channels; ++channel) {
      const int64_t start = row_start + (channel * tile.channel_stride);
      const auto formula = formula_with([=](const float* list) { return Lanes(list[channel]); });
      simd::generate(dx + start, tile.columns, kStores, [=](int64_t column) {
        ask_ahead(start + column);
        return formula(start + column);
      });
    }
  }
  simd::finish(kStores);
}

template <class T, class FormulaWith>
void map_tile(const Tile& tile, T* dx, Stores stores, const FormulaWith& formula_with) {
  // A short run that ends inside a cache line has too few whole ones to be streamed.
  const int64_t run_bytes = (tile.channel_stride == 1 ? tile.channels : tile.columns) * int64_t{sizeof(T)};
  if (stores == Stores::kStreamed && (run_bytes >= 32 * kCacheLineBytes || run_bytes % kCacheLineBytes == 0)) {
    return map_tile_by<Stores::kStreamed>(tile, dx, formula_with);
  }
  map_tile_by<Stores::kCached>(tile, dx, formula_with);
}

}  // namespace

void reciprocal_roots(const float* variances, int64_t channels, float epsilon, std::vector<float>& rstd) {
  rstd.resize(channels + kVectorSlack);
  for (int64_t i = 0; i < channels; i += kLanes) simd::store(&rstd[i], 1 / sqrt(load(variances + i) + epsilon));
}

void sum_tile(const Tile& tile, const ChannelValues& values, TermOrder order, Sums& sums) {
  sums.resize(tile.channels);
  tile.dy.visit_floats([&]<class T>(const T* /*dy*/) {
    if (order == TermOrder::kDyFirst) return sum_typed_tile<T, TermOrder::kDyFirst>(tile, values, sums);
    sum_typed_tile<T, TermOrder::kRstdFirst>(tile, values, sums);
  });
}

void sum_partials(const float* dbeta, const float* dgamma, int64_t rows, int64_t pitch, int64_t channels, Sums& sums) {
  sums.resize(channels);
  const auto partials_at = [=](int64_t i) { return Terms{load(dbeta + i), load(dgamma + i)}; };
  sum_down_rows({.first = 0, .rows = rows, .stride = pitch, .length = channels}, sums,
                [=](int64_t /*channel*/) { return partials_at; });
}

void training_dx(const Tile& tile, const ChannelValues& values, const Sums& sums, float reciprocal, WriteView dx,
                 Stores stores) {
  tile.dy.visit_floats([&]<class T>(const T* dy) {
    const auto* x = tile.x.as<T>();
    const float* dbetas = sums.dbeta.data();
    const float* dgammas = sums.dgamma.data();
    map_tile(tile, dx.as<T>(), stores, [=](auto lanes_of) {
      return [=, mean = lanes_of(values.mean), rstd = lanes_of(values.rstd), scale = lanes_of(values.scale),
              dbeta = lanes_of(dbetas), dgamma = lanes_of(dgammas)](int64_t i) {
        const Lanes normalised = (load(x + i) - mean) * rstd;
        return (load(dy + i) - (((normalised * dgamma) + dbeta) * reciprocal)) * rstd * scale;
      };
    });
  });
}

void inference_dx(Tile tile, const ChannelValues& values, WriteView dx, Stores stores) {
  tile.x = {};
  tile.dy.visit_floats([&]<class T>(const T* dy) {
    map_tile(tile, dx.as<T>(), stores, [=](auto lanes_of) {
      return [=, rstd = lanes_of(values.rstd), scale = lanes_of(values.scale)](int64_t i) {
        return load(dy + i) * rstd * scale;
      };
    });
  });
}

}  // namespace tilecalc::batch_norm_grad
