#include "lib/base/simd/lanes.h"
#include "lib/exec/product.h"
#include "ops/conv2d/kernel/convolve.h"

namespace tilecalc::conv2d {
namespace {

constexpr int64_t kFewChannels = 2;

/// The pixels under a tile, in the coordinates of x. It may reach into the padding.
struct Window {
  Range rows;
  Range columns;
};

Window window_under(const Tiling& tiling, std::span<const Line> lines) {
  const int64_t first = std::ranges::min(lines, {}, [](const Line& line) { return line.columns.begin; }).columns.begin;
  const int64_t end = std::ranges::max(lines, {}, [](const Line& line) { return line.columns.end(); }).columns.end();
  return {.rows = tiling.rows_under({.begin = lines.front().row, .size = std::ssize(lines)}),
          .columns = tiling.columns_under({.begin = first, .size = end - first})};
}

/// Copies the window of each channel in turn, with zeros for the padding.
template <class T>
[[gnu::flatten]] void copy_window(const Tiling& tiling, const T* x, const Window& window, cube::Scratch& target) {
  const Range rows = window.rows.within({.size = tiling.hi});
  const Range columns = window.columns.within({.size = tiling.wi});
  target.reshape(tiling.ci * window.rows.size, window.columns.size);
  std::fill_n(target.row(0), tiling.ci * window.rows.size * target.pitch(), 0.0F);
  for (int64_t channel = 0; channel < tiling.ci && columns.size > 0; ++channel) {
    for (int64_t row = rows.begin; row < rows.end(); ++row) {
      float* first =
          target.row((channel * window.rows.size) + row - window.rows.begin) + (columns.begin - window.columns.begin);
      simd::widen(x + (((channel * tiling.hi) + row) * tiling.wi) + columns.begin, 1, columns.size, first);
    }
  }
}

template <class T>
void sum_line(const float* corner, std::span<const int64_t> distances, const float* weights, float bias, T* y,
              int64_t count) {
  simd::generate(y, count, [=](int64_t column) {
    simd::Lanes sum = bias;
    for (size_t term = 0; term < distances.size(); ++term) {
      sum = simd::multiply_add(simd::load(corner + distances[term] + column), weights[term], sum);
    }
    return sum;
  });
}

}  // namespace

bool convolve_directly(const Tiling& tiling, const GroupData& data, const OutputTile& tile) {
  const int64_t terms = tiling.ci * tiling.taps();
  const bool is_plain = !data.transposed && tiling.insertH == 1 && tiling.insertW == 1 && tiling.strideW == 1;
  if (!is_plain || tile.channels.size > kFewChannels || terms > cube::kRun) return false;
  // Under a long stride or dilation, most of the window would be copied for nothing.
  const Window window = window_under(tiling, tile.lines);
  const int64_t unfolded = tiling.taps() * std::min(tiling.mL0, kLongestTileSide);
  if (window.rows.size > unfolded / window.columns.size) return false;

  cube::Product& product = cube::Product::of_this_thread();
  cube::Scratch& pixels = product.right();
  cube::Scratch& weights = product.left();
  data.x.visit_floats([&](const auto* x) { copy_window(tiling, x, window, pixels); });
  std::array<int64_t, cube::kRun> distances;  // of each term's pixel from the first term's
  auto* next = distances.begin();
  for (int64_t channel = 0; channel < tiling.ci; ++channel) {
    for (int64_t tap_row = 0; tap_row < tiling.kh; ++tap_row) {
      const int64_t row = (channel * window.rows.size) + (tap_row * tiling.dilationH);
      for (int64_t tap = 0; tap < tiling.kw; ++tap) *next++ = (row * pixels.pitch()) + (tap * tiling.dilationW);
    }
  }
  weights.reshape(1, terms);
  for (int64_t channel = 0; channel < tile.channels.size; ++channel) {
    data.weight.from((tile.channels.begin + channel) * terms).visit_floats([&](const auto* weight) {
      simd::widen(weight, 1, terms, weights.row(0));
    });
    tile.y.visit_floats([&]<class T>(T* /*first*/) {
      for (const auto& [row, columns] : tile.lines) {
        const float* corner = pixels.row((row - tile.lines.front().row) * tiling.strideH) +
                              (columns.begin - tiling.padLeft - window.columns.begin);
        T* y = tile.y_at(row, columns.begin, tiling).template as<T>() + (channel * tiling.ho * tiling.wo);
        sum_line(corner, {distances.begin(), next}, weights.row(0), tile.bias.empty() ? 0 : tile.bias[channel], y,
                 columns.size);
      }
    });
  }
  return true;
}

}  // namespace tilecalc::conv2d
