#include "ops/batch_norm_grad/kernel/inference_arithmetic.h"

#include <algorithm>

#include "lib/base/numbers.h"

namespace tilecalc::batch_norm_grad {

InferenceArithmetic::InferenceArithmetic(const Launch& launch, const Recipe& recipe)
    : launch_(launch),
      recipe_(recipe),
      dy_(launch.input(kDy)),
      x_(launch.input(kX)),
      scale_(launch.input(kScale)),
      mean_(launch.input(kMean)),
      variance_(launch.input(kDeviation)),
      dx_(launch.output(kDx)),
      stores_(stores_of_dx(dy_)) {}

bool InferenceArithmetic::is_whole(int64_t rows) const {
  const View& view = recipe_.view;
  return std::min({rows, view.channels, view.columns}) > 0 && view.channels == scale_.elements &&
         saturating_product({rows, view.channels, view.columns}) == dy_.elements;
}

template <class Work>
void InferenceArithmetic::with_tile(Range rows, Range channels, Range columns, Work work) const {
  static thread_local std::vector<float> rstd;
  reciprocal_roots(variance_.readable.from(channels.begin).as<float>(), channels.size, recipe_.epsilon.value_or(0),
                   rstd);
  const int64_t first = region_of(recipe_.view, channels, rows, columns).offset;
  work(tile_at(recipe_.view, channels, rows, columns, dy_.readable.from(first), x_.readable.from(first)),
       ChannelValues{.mean = mean_.readable.from(channels.begin).as<float>(),
                     .rstd = rstd.data(),
                     .scale = scale_.readable.from(channels.begin).as<float>()},
       dx_.writable.from(first));
}

void InferenceArithmetic::write_dx(Range rows, Range channels, Range columns) const {
  with_tile(rows, channels, columns, [&](const Tile& tile, const ChannelValues& values, WriteView dx) {
    inference_dx(tile, values, dx, stores_);
  });
}

void InferenceArithmetic::write_all_dx(int64_t rows) const {
  constexpr int64_t kPiece = 65536;
  const View& view = recipe_.view;
  const auto cut = [](int64_t extent, int64_t inside) {
    return Split::among(extent, std::clamp<int64_t>(extent * inside / kPiece, 1, extent));
  };
  const Split columns = cut(view.columns, 1);
  const Split channels = cut(view.channels, view.columns);
  const Split down = cut(rows, view.channels * view.columns);
  launch_.threads().for_each(down.outer * channels.outer * columns.outer, [&](int64_t piece) {
    const int64_t strip = piece / columns.outer;
    write_dx(down[strip / channels.outer], channels[strip % channels.outer], columns[piece % columns.outer]);
  });
}

BlockSums InferenceArithmetic::sum_all_blocks(const Split& blocks, bool writes_dx) const {
  constexpr int64_t kLineChannels = 32;
  const int64_t channels = recipe_.view.channels;
  const int64_t cached = Caches::of_this_machine().second / 4 / dy_.element_size / blocks.inner;
  const int64_t widest = std::min(cached, ceil_div(channels, ceil_div(launch_.pieces_wanted(), blocks.outer)));
  const Split strips = Split::by_size(channels, align_up(std::max<int64_t>(widest, 1), kLineChannels));
  BlockSums all{.blocks = blocks, .channels = channels, .sums = {}};
  all.sums.resize(blocks.outer * channels);
  launch_.threads().for_each(blocks.outer * strips.outer, [&](int64_t piece) {
    const int64_t block = piece / strips.outer;
    const Range strip = strips[piece % strips.outer];
    with_tile(blocks[block], strip, kOneColumn, [&](const Tile& tile, const ChannelValues& values, WriteView dx) {
      Sums sums;
      sum_tile(tile, values, recipe_.order, sums);
      std::copy_n(sums.dbeta.begin(), strip.size, &all.sums.dbeta[(block * channels) + strip.begin]);
      std::copy_n(sums.dgamma.begin(), strip.size, &all.sums.dgamma[(block * channels) + strip.begin]);
      if (writes_dx) inference_dx(tile, values, dx, stores_);
    });
  });
  return all;
}

}  // namespace tilecalc::batch_norm_grad
