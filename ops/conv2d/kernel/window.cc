#include "ops/conv2d/kernel/window.h"

#include <numeric>

#include "lib/base/simd/streaming.h"

namespace tilecalc::conv2d {
namespace {

/// `whole` is the axis as it would be without inserted zeros. The stored pixels lie `spacing` apart.
Phase phase_of(Phase whole, int64_t spacing) {
  const int64_t common = std::gcd(whole.dilation, spacing);
  const int64_t tap_step = spacing / common;
  const auto input_of = [&](int64_t tap) { return whole.first_input + (tap * whole.dilation); };
  int64_t tap = 0;
  while (tap < whole.taps.count && input_of(tap) % spacing != 0) ++tap;
  return {.outputs = {.first = whole.outputs.first, .count = ceil_div(whole.outputs.count, spacing), .step = spacing},
          .taps = {.first = tap, .count = ceil_div(whole.taps.count - tap, tap_step), .step = tap_step},
          .first_input = input_of(tap) / spacing,
          .stride = whole.stride,
          .dilation = whole.dilation / common,
          .extent = ceil_div(whole.extent, spacing)};
}

int64_t pixel_step_of(const Phase& phase, const WindowAxis& axis) { return axis.is_by_tap ? phase.stride : 1; }

/// The places of an axis that lie inside the image.
std::vector<cube::Stretch> stretches_of(const Phase& phase, const WindowAxis& axis) {
  const int64_t step = pixel_step_of(phase, axis);
  const int64_t length = axis.is_by_tap ? phase.outputs.count : axis.size;
  std::vector<cube::Stretch> stretches;
  for (int64_t copy = 0; copy * length < axis.size; ++copy) {
    const int64_t first = phase.first_input + (copy * phase.dilation);
    const Range inside = steps_inside(first, step, length, phase.extent);
    if (inside.size == 0) continue;
    stretches.push_back({.places = inside.shifted(copy * length), .element = first + (inside.begin * step)});
  }
  return stretches;
}

/// A short stretch spills zeros to its right, where they are the padding or are overwritten next.
template <class T>
[[gnu::flatten]] void copy_channel(const T* channel, int64_t plane, int64_t step,
                                   std::span<const cube::Stretch> stretches, float* target) {
  for (const auto [places, element] : stretches) {
    simd::prefetch_run(channel, plane + element, places.size * std::min<int64_t>(step, 2));
    simd::widen(channel + element, step, places.size, target + places.begin);
  }
}

}  // namespace

Phase Phase::of_rows(const Tiling& tiling, Range outputs) {
  return phase_of({.outputs = {.first = outputs.begin, .count = outputs.size},
                   .taps = {.count = tiling.kh},
                   .first_input = tiling.rows_under(outputs).begin,
                   .stride = tiling.strideH,
                   .dilation = tiling.dilationH,
                   .extent = tiling.hi},
                  tiling.insertH);
}

Phase Phase::of_columns(const Tiling& tiling, Range outputs) {
  return phase_of({.outputs = {.first = outputs.begin, .count = outputs.size},
                   .taps = {.count = tiling.kw},
                   .first_input = tiling.columns_under(outputs).begin,
                   .stride = tiling.strideW,
                   .dilation = tiling.dilationW,
                   .extent = tiling.wi},
                  tiling.insertW);
}

WindowAxis WindowAxis::of(const Phase& phase, bool needs_adjacent) {
  const int64_t outputs = phase.outputs.count;
  const int64_t span = inputs_under(outputs, phase.stride, phase.taps.count, phase.dilation);
  const int64_t by_tap = outputs * phase.taps.count;
  if (by_tap == 0 || by_tap < span || (needs_adjacent && phase.stride > 1)) {
    return {.size = by_tap, .output_step = 1, .tap_step = outputs, .is_by_tap = true};
  }
  return {.size = span, .output_step = phase.stride, .tap_step = phase.dilation, .is_by_tap = false};
}

Window::Window(const Phase& rows, const Phase& columns, bool needs_adjacent, int64_t samples, int64_t sample_step,
               int64_t channels, cube::Scratch& scratch)
    : down_(WindowAxis::of(rows, false)),
      across_(WindowAxis::of(columns, needs_adjacent)),
      plane_(rows.extent * columns.extent),
      pixel_step_(pixel_step_of(columns, across_)),
      scratch_(scratch) {
  const std::vector<cube::Stretch> downs = stretches_of(rows, down_);
  const std::vector<cube::Stretch> acrosses = stretches_of(columns, across_);
  const auto add_row = [&](int64_t first_place, int64_t first_element) {
    for (const auto& [places, element] : acrosses) {
      add_stretch({.places = places.shifted(first_place), .element = first_element + element});
    }
  };
  for (int64_t sample = 0; sample < samples; ++sample) {
    for (const auto& [places, first_row] : downs) {
      for (int64_t i = 0; i < places.size; ++i) {
        add_row(((sample * down_.size) + places.begin + i) * across_.size,
                (sample * sample_step) + ((first_row + (i * pixel_step_of(rows, down_))) * columns.extent));
      }
    }
  }
  const int64_t size = samples * down_.size * across_.size;
  scratch.reshape(channels, size);
  int64_t copied = 0;
  for (const cube::Stretch& stretch : stretches_) copied += stretch.places.size;
  if (copied < size) std::fill_n(scratch.row(0), channels * scratch.pitch(), 0.0F);
}

void Window::add_stretch(cube::Stretch stretch) {
  if (!stretches_.empty()) {
    auto& [places, element] = stretches_.back();
    if (stretch.places.begin == places.end() && stretch.element == element + (places.size * pixel_step_)) {
      places.size += stretch.places.size;
      return;
    }
  }
  stretches_.push_back(stretch);
}

void Window::load(ReadView x, int64_t channels) {
  x.visit_floats([&](const auto* first) {
    for (int64_t channel = 0; channel < channels; ++channel) {
      copy_channel(first + (channel * plane_), plane_, pixel_step_, stretches_, scratch_.row(channel));
    }
  });
}

}  // namespace tilecalc::conv2d
