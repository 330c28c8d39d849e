#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "lib/model/case.h"

namespace tilecalc::conv2d {

// Places in the signature.
inline constexpr size_t kX = 0;
inline constexpr size_t kWeight = 1;
inline constexpr size_t kBias = 2;
inline constexpr size_t kStride = 0;
inline constexpr size_t kPadding = 1;
inline constexpr size_t kDilation = 2;
inline constexpr size_t kGroups = 3;
inline constexpr size_t kIsTransposed = 4;
inline constexpr size_t kOutputPadding = 5;

inline constexpr std::string_view kLoad3dLimits =
    "the window loader takes strides up to 63, dilations and pads up to 255, and 511 taps each way";

/// How many inputs lie from the first tap of the first of some adjacent outputs to the last tap of the last.
constexpr int64_t inputs_under(int64_t outputs, int64_t stride, int64_t taps, int64_t dilation) {
  return ((outputs - 1) * stride) + ((taps - 1) * dilation) + 1;
}

/// The height or the width.
struct Axis {
  int64_t input;
  int64_t taps;
  int64_t stride;
  int64_t dilation;
  int64_t pad_before;
  int64_t pad_after;
  int64_t output_padding;  // 0 unless transposed
  int64_t output = 0;

  int64_t window() const { return ((taps - 1) * dilation) + 1; }
  bool padded() const { return pad_before != 0 || pad_after != 0; }

  /// The inputs that lie under this many adjacent outputs of a forward convolution.
  int64_t span(int64_t outputs) const { return std::min(inputs_under(outputs, stride, taps, dilation), input); }
};

/// A valid case.
struct Problem {
  Dtype dtype;                // what is computed in
  std::optional<Dtype> bias;  // what the bias is converted to
  Dtype x_dtype;
  int64_t batch;
  int64_t in_channels;
  int64_t out_channels;
  int64_t groups;
  Axis height;
  Axis width;
  bool transposed;
  bool has_four_pads;  // as the list was given

  Shape x_shape() const { return {batch, in_channels, height.input, width.input}; }
  Shape weight_shape() const;
  Shape y_shape() const { return {batch, out_channels, height.output, width.output}; }

  int64_t taps() const { return height.taps * width.taps; }
  int64_t bias_size() const { return bias ? element_size(*bias) : 0; }
  bool padded() const { return height.padded() || width.padded(); }

  Problem with_axes_swapped() const {
    Problem swapped = *this;
    std::swap(swapped.height, swapped.width);
    return swapped;
  }

  /// Whether a figure is too large for the fields of the instruction that loads windows into L0A.
  bool exceeds_load3d_limits() const;
  bool exceeds_kernel_area() const;
};

/// For a case whose ranks and list lengths are right, and whose figures are below 2³¹.
Problem problem_of(const Case& request);

/// An input's strides as given, or else those of row-major order.
Integers strides_of(const Case& request, size_t input);
Integers row_major_strides(const Shape& shape);

}  // namespace tilecalc::conv2d
