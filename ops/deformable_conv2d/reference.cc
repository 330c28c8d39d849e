#include "ops/deformable_conv2d/deformable_conv2d.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <vector>

#include "lib/model/convert.h"
#include "ops/cube/reference.h"
#include "ops/deformable_conv2d/problem.h"

namespace tilecalc::deformable_conv2d {
namespace {

/// Of a corner's weight, its product with the pixel, and the sum of the four.
constexpr double kSampleError = 8 * 0x1p-24;

struct Position {
  int64_t row;  // of all images
  int64_t column;
};

/// Samples before they are rounded to the type, and how far float32 arithmetic can move each.
struct Samples {
  std::vector<double> values;
  std::vector<double> errors;

  void reset(int64_t count) {
    values.assign(count, 0);
    errors.assign(count, 0);
  }
};

/// A window's samples as the product reads them, in the order of the weights.
struct Window {
  std::vector<float> rounded;
  std::vector<float> residues;  // what the rounding took away
  std::vector<float> doubts;    // how far a correct kernel's sample can be from `rounded`
};

double coordinate(const Axis& axis, int64_t output, int64_t tap, double shift) {
  return static_cast<double>(output * axis.stride) - static_cast<double>(axis.pad_before) +
         static_cast<double>(tap * axis.dilation) + shift;
}

/// Adding the shift rounds. Beyond 2²⁴ the coordinate itself is lost, and nothing excuses that.
double rounding_of(double position) {
  return std::abs(position) < 0x1p24 ? std::abs(static_cast<float>(position) - position) : 0;
}

class Definition {
 public:
  Definition(const Case& request, std::span<const Tensor> inputs, Threads& threads)
      : problem_(problem_of(request)),
        rows_(problem_.height.output()),
        columns_(problem_.width.output()),
        group_channels_(problem_.in_channels / problem_.groups),
        x_(inputs[kX], threads),
        weight_(inputs[kWeight], threads),
        offset_(inputs[kOffset], threads),
        bias_(inputs[kBias], threads) {}

  void fill_deform_out(int64_t first, std::span<Expected> expected) const {
    const int64_t tap_rows = problem_.height.taps;
    const int64_t tap_columns = problem_.width.taps;
    auto next = expected.begin();
    Samples samples;
    for_each_row({.begin = first, .size = std::ssize(expected)}, problem_.in_channels,
                 [&](int64_t pixel, Range channels) {
                   const int64_t row = pixel / (columns_ * tap_columns);
                   const int64_t column = pixel % (columns_ * tap_columns);
                   samples.reset(channels.size);
                   sample({.row = row / tap_rows, .column = column / tap_columns}, row % tap_rows, column % tap_columns,
                          channels, samples, 0);
                   for (int64_t i = 0; i < channels.size; ++i) {
                     *next++ = {.value = samples.values[i], .error = samples.errors[i]};
                   }
                 });
  }

  /// Goes column by column, because the channels of a column share its samples.
  void fill_out(int64_t first, std::span<Expected> expected) const {
    const int64_t row_size = problem_.out_channels * columns_;
    const int64_t group_outputs = problem_.out_channels / problem_.groups;
    for_each_row({.begin = first, .size = std::ssize(expected)}, row_size, [&](int64_t row, Range piece) {
      for (int64_t top = piece.begin; top < std::min(piece.end(), piece.begin + columns_); ++top) {
        const int64_t count = ceil_div(piece.end() - top, columns_);
        const int64_t first_group = top / columns_ / group_outputs;
        const int64_t last_group = ((top / columns_) + count - 1) / group_outputs;
        const Range groups =
            Range{.begin = first_group, .size = last_group - first_group + 1}.within({.size = problem_.groups});
        const Window window = window_at({.row = row, .column = top % columns_}, groups);
        for (int64_t element = top; element < piece.end(); element += columns_) {
          const int64_t channel = element / columns_;
          const int64_t group = channel / group_outputs;
          expected[(row * row_size) + element - first] =
              group < problem_.groups ? convolved(window, group - groups.begin, channel) : Expected();
        }
      }
    });
  }

 private:
  /// Sets the samples of one tap for these channels, from `samples[place]` on. They are 0 before.
  void sample(Position position, int64_t tap_row, int64_t tap_column, Range channels, Samples& samples,
              int64_t place) const {
    const int64_t width = problem_.in_channels / problem_.deformable_groups;
    if (width == 0) return;
    const int64_t plane = problem_.deformable_groups * problem_.taps();
    const int64_t image = position.row / rows_ * problem_.height.input * problem_.width.input;
    const float* offsets = offset_.at((((position.row * columns_) + position.column) * kOffsetPlanes * plane) +
                                      (tap_row * problem_.width.taps) + tap_column);
    for_each_row(channels.within({.size = width * problem_.deformable_groups}), width, [&](int64_t group, Range piece) {
      const float* point = offsets + (group * problem_.taps());
      const double x = coordinate(problem_.width, position.column, tap_column, point[0]);
      const double y = coordinate(problem_.height, position.row % rows_, tap_row, point[plane]);
      const double mask = problem_.modulated ? point[2 * plane] : 1;
      const Range own = piece.shifted(group * width);
      interpolate(image, x, y, mask, own, samples, place + own.begin - channels.begin);
    });
  }

  void interpolate(int64_t image, double x, double y, double mask, Range channels, Samples& samples,
                   int64_t place) const {
    const auto inside = [](double index, const Axis& axis) {
      return index >= 0 && index < static_cast<double>(axis.input);
    };
    const double weight_error = std::abs(mask) * (rounding_of(x) + rounding_of(y));
    for (const double row : {std::floor(y), std::floor(y) + 1}) {
      for (const double column : {std::floor(x), std::floor(x) + 1}) {
        if (!inside(row, problem_.height) || !inside(column, problem_.width)) continue;
        const double weight = (1 - std::abs(x - column)) * (1 - std::abs(y - row)) * mask;
        const double error = weight_error + (kSampleError * std::abs(weight));
        const int64_t pixel = image + (static_cast<int64_t>(row) * problem_.width.input) + static_cast<int64_t>(column);
        const float* values = x_.at((pixel * problem_.in_channels) + channels.begin);
        for (int64_t i = 0; i < channels.size; ++i) {
          samples.values[place + i] += weight * values[i];
          samples.errors[place + i] += (error * std::abs(values[i])) + std::numeric_limits<float>::denorm_min();
        }
      }
    }
  }

  Window window_at(Position position, Range groups) const {
    const int64_t channels = groups.size * group_channels_;
    const int64_t count = problem_.taps() * channels;
    Samples samples;
    samples.reset(count);
    for (int64_t tap = 0; tap < problem_.taps(); ++tap) {
      sample(position, tap / problem_.width.taps, tap % problem_.width.taps,
             {.begin = groups.begin * group_channels_, .size = channels}, samples, tap * channels);
    }
    const auto rounded_with = [&](double errors) {
      std::vector<double> values(count);
      for (int64_t i = 0; i < count; ++i) values[i] = samples.values[i] + (errors * samples.errors[i]);
      round_to(problem_.dtype, values);
      return values;
    };
    const std::vector<double> lowest = rounded_with(-1);
    const std::vector<double> highest = rounded_with(1);
    std::vector<double> rounded = samples.values;
    round_to(problem_.dtype, rounded);

    Window window{std::vector<float>(count), std::vector<float>(count), std::vector<float>(count)};
    int64_t next = 0;
    for (int64_t group = 0; group < groups.size; ++group) {
      for (int64_t first = group * group_channels_; first < count; first += channels) {
        for (int64_t i = first; i < first + group_channels_; ++i, ++next) {
          window.rounded[next] = static_cast<float>(rounded[i]);
          window.residues[next] = static_cast<float>(samples.values[i] - rounded[i]);
          window.doubts[next] = static_cast<float>(std::max(highest[i] - lowest[i], samples.errors[i]));
        }
      }
    }
    return window;
  }

  Expected convolved(const Window& window, int64_t group_in_window, int64_t channel) const {
    const int64_t terms = problem_.taps() * group_channels_;
    const auto weighted = [&](const std::vector<float>& values) {
      return cube::dot(weight_.at(channel * terms), 1, values.data() + (group_in_window * terms), terms);
    };
    Expected expected = weighted(window.rounded).expected(terms);
    expected.allow_further(weighted(window.doubts).magnitude);
    if (problem_.has_bias) {
      // The product is rounded to the type first.
      expected.allow_further(spacing(problem_.dtype, std::abs(expected.value) + expected.error) / 2);
      expected.value += bias_[channel];
      expected.allow_further(0x1p-24 * std::abs(expected.value));
    }
    // Golden values usually come from samples that were never rounded.
    if (problem_.dtype != Dtype::kFloat32) {
      expected.alternatives.push_back(
          {.value = expected.value + weighted(window.residues).value, .error = expected.error});
    }
    return expected;
  }

  Problem problem_;
  int64_t rows_;
  int64_t columns_;
  int64_t group_channels_;
  cube::Floats x_;
  cube::Floats weight_;
  cube::Floats offset_;
  cube::Floats bias_;
};

}  // namespace

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads) {
  return [definition = std::make_shared<const Definition>(request, inputs, threads)](size_t output, int64_t first,
                                                                                     std::span<Expected> expected) {
    output == kOut ? definition->fill_out(first, expected) : definition->fill_deform_out(first, expected);
  };
}

}  // namespace tilecalc::deformable_conv2d
