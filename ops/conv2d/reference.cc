#include "ops/conv2d/conv2d.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "lib/model/convert.h"
#include "ops/conv2d/problem.h"
#include "ops/cube/reference.h"

namespace tilecalc::conv2d {
namespace {

/// Which inputs of one axis a tap carries to which outputs.
struct Link {
  int64_t first_input;
  int64_t input_step;
  Range outputs;  // the first, and how many
  int64_t output_step;
};

/// Forward, an output gathers from every `stride`-th input. Transposed, an input scatters to every `stride`-th output.
Link link_of(const Axis& axis, bool transposed, int64_t tap, Range outputs) {
  const int64_t shift = (tap * axis.dilation) - axis.pad_before;
  if (transposed) {
    const Range inputs = steps_inside(shift - outputs.begin, axis.stride, axis.input, outputs.size);
    return {inputs.begin, 1, {.begin = (inputs.begin * axis.stride) + shift, .size = inputs.size}, axis.stride};
  }
  const Range reached =
      steps_inside((outputs.begin * axis.stride) + shift, axis.stride, outputs.size, axis.input).shifted(outputs.begin);
  return {(reached.begin * axis.stride) + shift, axis.stride, reached, 1};
}

/// How many taps can reach an output, were the image endless.
int64_t taps_at(const Axis& axis, bool transposed, int64_t output) {
  if (!transposed || axis.stride == 1) return axis.taps;
  int64_t taps = 0;
  for (int64_t tap = 0; tap < axis.taps; ++tap) {
    taps += (output + axis.pad_before - (tap * axis.dilation)) % axis.stride == 0 ? 1 : 0;
  }
  return taps;
}

/// A rectangle of one channel of the output.
struct Patch {
  int64_t sample;
  int64_t channel;
  Range rows;
  Range columns;

  int64_t elements() const { return rows.size * columns.size; }
};

class Definition {
 public:
  Definition(const Case& request, std::span<const Tensor> inputs, Threads& threads)
      : problem_(problem_of(request)),
        group_inputs_(problem_.in_channels / problem_.groups),
        group_outputs_(problem_.out_channels / problem_.groups),
        x_(inputs[kX], threads),
        weight_(inputs[kWeight], threads),
        bias_(inputs[kBias], threads),
        weights_are_finite_(std::all_of(weight_.at(0), weight_.at(inputs[kWeight].elements()),
                                        [](float weight) { return std::isfinite(weight); })) {}

  void fill(int64_t first, std::span<Expected> expected) const {
    constexpr int64_t kNarrowRow = 16;
    const int64_t height = problem_.height.output;
    const int64_t width = problem_.width.output;
    cube::SumRow sums;
    while (!expected.empty()) {
      const int64_t line = first / width;  // counts the rows of all samples and channels
      const Range columns{.begin = first % width, .size = std::min(width - (first % width), std::ssize(expected))};
      // Whole rows of a narrow image go together, so that the inner loop can run down the columns.
      const int64_t whole_rows = std::min(std::ssize(expected) / width, height - (line % height));
      const bool runs_down = columns.size == width && width < kNarrowRow && whole_rows > width;
      const Patch patch{.sample = line / height / problem_.out_channels,
                        .channel = line / height % problem_.out_channels,
                        .rows = {.begin = line % height, .size = runs_down ? whole_rows : 1},
                        .columns = columns};
      fill_patch(patch, sums, expected.first(patch.elements()));
      expected = expected.subspan(patch.elements());
      first += patch.elements();
    }
  }

 private:
  void fill_patch(const Patch& patch, cube::SumRow& sums, std::span<Expected> expected) const {
    sums.reset(patch.elements());
    add_terms(patch, sums);
    const double given_bias = problem_.bias ? bias_[patch.channel] : 0;
    const double bias = problem_.bias ? rounded_to(*problem_.bias, given_bias) : 0;
    int64_t i = 0;
    for (int64_t row = patch.rows.begin; row < patch.rows.end(); ++row) {
      const int64_t terms_of_tap_column = group_inputs_ * taps_at(problem_.height, problem_.transposed, row);
      for (int64_t column = patch.columns.begin; column < patch.columns.end(); ++column, ++i) {
        cube::Sum sum = sums[i];
        sum.add(bias);
        expected[i] = sum.expected(terms_of_tap_column * taps_at(problem_.width, problem_.transposed, column));
        // Golden values may keep the bias as it was given.
        if (std::isfinite(bias)) expected[i].allow_further(std::abs(given_bias - bias));
        // Whether such a weight is multiplied by the zeros of the padding is left open.
        if (!weights_are_finite_) {
          expected[i].alternatives.push_back({.value = std::numeric_limits<double>::quiet_NaN()});
        }
      }
    }
  }

  void add_terms(const Patch& patch, cube::SumRow& sums) const {
    const Axis& height = problem_.height;
    const Axis& width = problem_.width;
    const bool transposed = problem_.transposed;
    const int64_t taps = problem_.taps();
    const int64_t channel = patch.channel;
    const int64_t first_input = channel / group_outputs_ * group_inputs_;
    const int64_t plane = height.input * width.input;
    const float* image = x_.at(((patch.sample * problem_.in_channels) + first_input) * plane);
    const float* filter = weight_.at(
        taps * (transposed ? (first_input * group_outputs_) + (channel % group_outputs_) : channel * group_inputs_));
    const int64_t filter_step = transposed ? group_outputs_ * taps : taps;
    for (int64_t tap_row = 0; tap_row < height.taps; ++tap_row) {
      const Link down = link_of(height, transposed, tap_row, patch.rows);
      for (int64_t tap_column = 0; down.outputs.size > 0 && tap_column < width.taps; ++tap_column) {
        const Link across = link_of(width, transposed, tap_column, patch.columns);
        for (int64_t input = 0; across.outputs.size > 0 && input < group_inputs_; ++input) {
          add_tap(patch, down, across, filter[(input * filter_step) + (tap_row * width.taps) + tap_column],
                  image + (input * plane) + (down.first_input * width.input) + across.first_input, sums);
        }
      }
    }
  }

  /// Adds the terms of one weight. `corner` is the first input that the two links reach.
  void add_tap(const Patch& patch, const Link& down, const Link& across, double weight, const float* corner,
               cube::SumRow& sums) const {
    const int64_t pitch = patch.columns.size;
    const int64_t first =
        ((down.outputs.begin - patch.rows.begin) * pitch) + across.outputs.begin - patch.columns.begin;
    if (patch.rows.size == 1) {
      return sums.add({.begin = first, .size = across.outputs.size}, weight, corner, across.input_step,
                      across.output_step);
    }
    for (int64_t i = 0; i < across.outputs.size; ++i) {
      sums.add({.begin = first + (i * across.output_step), .size = down.outputs.size}, weight,
               corner + (i * across.input_step), down.input_step * problem_.width.input, down.output_step * pitch);
    }
  }

  Problem problem_;
  int64_t group_inputs_;
  int64_t group_outputs_;
  cube::Floats x_;
  cube::Floats weight_;
  cube::Floats bias_;
  bool weights_are_finite_;
};

}  // namespace

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads) {
  return [definition = std::make_shared<const Definition>(request, inputs, threads)](
             size_t /*output*/, int64_t first, std::span<Expected> expected) { definition->fill(first, expected); };
}

}  // namespace tilecalc::conv2d
