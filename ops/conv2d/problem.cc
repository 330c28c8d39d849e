#include "ops/conv2d/problem.h"

#include "lib/base/numbers.h"
#include "ops/cube/problem.h"

namespace tilecalc::conv2d {
namespace {

Axis axis_of(const Case& request, size_t index) {
  const auto& padding = request.attribute<Integers>(kPadding);
  const bool transposed = request.attribute<bool>(kIsTransposed);
  Axis axis{.input = request.input(kX).shape[2 + index],
            .taps = request.input(kWeight).shape[2 + index],
            .stride = request.attribute<Integers>(kStride)[index],
            .dilation = request.attribute<Integers>(kDilation)[index],
            .pad_before = padding[padding.size() == 4 ? 2 * index : index],
            .pad_after = padding[padding.size() == 4 ? (2 * index) + 1 : index],
            .output_padding = transposed ? request.attribute<Integers>(kOutputPadding)[index] : 0};
  const int64_t pads = axis.pad_before + axis.pad_after;
  axis.output = transposed ? ((axis.input - 1) * axis.stride) - pads + axis.window() + axis.output_padding
                           : ((axis.input + pads - axis.window()) / axis.stride) + 1;
  return axis;
}

Dtype bias_type(Dtype given, Dtype computed, bool transposed, Soc soc) {
  if (soc == Soc::kAscend950) return transposed ? Dtype::kFloat32 : computed;
  const bool widened = computed == Dtype::kBfloat16 || (transposed && cube::is_a2_or_a3(soc) && given != computed);
  return widened ? Dtype::kFloat32 : computed;
}

}  // namespace

Shape Problem::weight_shape() const {
  return transposed ? Shape{in_channels, out_channels / groups, height.taps, width.taps}
                    : Shape{out_channels, in_channels / groups, height.taps, width.taps};
}

bool Problem::exceeds_load3d_limits() const {
  const auto exceeds = [](const Axis& axis) {
    return axis.stride > 63 || std::max({axis.dilation, axis.pad_before, axis.pad_after}) > 255 || axis.taps > 511;
  };
  return exceeds(height) || exceeds(width);
}

bool Problem::exceeds_kernel_area() const { return taps() * cube::fractal_depth(dtype) > 65535; }

Problem problem_of(const Case& request) {
  const TensorType x = request.input(kX);
  const TensorType weight = request.input(kWeight);
  const bool transposed = request.attribute<bool>(kIsTransposed);
  const int64_t groups = request.attribute<int64_t>(kGroups);
  const Dtype dtype = x.dtype == weight.dtype ? x.dtype : Dtype::kFloat32;
  std::optional<Dtype> bias;
  if (request.inputs[kBias]) bias = bias_type(request.input(kBias).dtype, dtype, transposed, request.platform.soc);
  return {.dtype = dtype,
          .bias = bias,
          .x_dtype = x.dtype,
          .batch = x.shape[0],
          .in_channels = x.shape[1],
          .out_channels = transposed ? weight.shape[1] * groups : weight.shape[0],
          .groups = groups,
          .height = axis_of(request, 0),
          .width = axis_of(request, 1),
          .transposed = transposed,
          .has_four_pads = request.attribute<Integers>(kPadding).size() == 4};
}

Integers strides_of(const Case& request, size_t input) {
  const auto& given = request.inputs[input];
  return given && given->strides ? *given->strides : row_major_strides(request.input(input).shape);
}

Integers row_major_strides(const Shape& shape) {
  Integers strides(shape.rank(), 1);
  for (size_t axis = shape.rank(); axis-- > 1;) strides[axis - 1] = saturating_multiply(strides[axis], shape[axis]);
  return strides;
}

}  // namespace tilecalc::conv2d
