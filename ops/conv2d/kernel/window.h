#pragma once

#include <cstdint>
#include <vector>

#include "lib/exec/product.h"
#include "ops/conv2d/plan.h"

namespace tilecalc::conv2d {

struct Progression {
  int64_t first = 0;
  int64_t count = 0;
  int64_t step = 1;

  int64_t operator[](int64_t index) const { return first + (index * step); }
};

/// Along one axis, some outputs at which the same taps meet a stored pixel, and not an inserted zero. They make a
/// forward convolution of the stored image. Without inserted zeros there is one phase, with all the outputs and taps.
struct Phase {
  Progression outputs;
  Progression taps;
  int64_t first_input;  // under the first output and tap; it may lie in the padding
  int64_t stride;
  int64_t dilation;
  int64_t extent;  // of the stored image

  /// Each starts at the first of `outputs`.
  static Phase of_rows(const Tiling& tiling, Range outputs);
  static Phase of_columns(const Tiling& tiling, Range outputs);
};

/// How a window holds one axis: as the pixels lie, or else with a copy of the outputs' pixels for each tap. The second
/// is shorter under a long stride or dilation.
struct WindowAxis {
  int64_t size;
  int64_t output_step;
  int64_t tap_step;
  bool is_by_tap;

  /// With `needs_adjacent`, the pixels of adjacent outputs are adjacent.
  static WindowAxis of(const Phase& phase, bool needs_adjacent);
};

/// The most channels that a run of terms reaches, where each has so many taps.
inline int64_t channels_of_run(int64_t channels, int64_t taps) {
  return taps == 0 ? 0 : std::min(channels, ceil_div(cube::kRun - 1, taps) + 1);
}

/// A float32 copy of the pixels under some outputs, with zeros for the padding. Each of its channels has all the
/// samples. A pixel is then at the sum of three places: its channel's, its output's and its tap's.
class Window {
 public:
  /// It has room for `channels` at a time, in `scratch`.
  Window(const Phase& rows, const Phase& columns, bool needs_adjacent, int64_t samples, int64_t sample_step,
         int64_t channels, cube::Scratch& scratch);

  /// Copies so many channels. `x` is the first of them in the first sample.
  void load(ReadView x, int64_t channels);

  const float* first() const { return scratch_.row(0); }
  int64_t place_of_channel(int64_t channel) const { return channel * scratch_.pitch(); }
  int64_t place_of_output(int64_t sample, int64_t row, int64_t column) const {
    return (((sample * down_.size) + (row * down_.output_step)) * across_.size) + (column * across_.output_step);
  }
  int64_t place_of_tap(int64_t row, int64_t column) const {
    return (row * down_.tap_step * across_.size) + (column * across_.tap_step);
  }

 private:
  void add_stretch(cube::Stretch stretch);

  WindowAxis down_;
  WindowAxis across_;
  int64_t plane_;       // the elements of a stored channel
  int64_t pixel_step_;  // between the elements of a stretch
  cube::Scratch& scratch_;
  std::vector<cube::Stretch> stretches_;  // of one channel, from left to right
};

}  // namespace tilecalc::conv2d
