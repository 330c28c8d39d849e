#include "ops/deformable_conv2d/problem.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/model/operator.h"
#include "ops/cube/problem.h"

namespace tilecalc::deformable_conv2d {
namespace {

/// A tensor in words may not have its type yet.
Shape shape_of(const Case& request, size_t input) {
  const auto& given = request.inputs[input];
  return given ? given->shape.value_or(Shape()) : Shape();
}

std::optional<Message> fault_in_list(const Case& request, size_t index) {
  const std::string_view name = request.op->signature.attributes[index].name;
  const auto& list = request.attribute<Integers>(index);
  const size_t length = index == kKernelSize ? 2 : 4;
  if (list.size() != length) return Message("{} has length {}, and must have {}", name, list.size(), length);
  if ((index == kStride || index == kDilation) && (list[0] != 1 || list[1] != 1)) {
    return Message("{} starts with {} and {}, and must be [1, 1, height, width]", name, list[0], list[1]);
  }
  if (const int64_t least = std::ranges::min(list); index != kPadding && least < 1) {
    return Message("{} holds {}, and each item must be at least 1", name, least);
  }
  return std::nullopt;
}

std::optional<Message> fault_in_axis(std::string_view name, const Axis& axis) {
  if (!axis.travel()) return Message("the padded {} or the window's overflows 64 bits", name);
  if (axis.output() >= 1) return std::nullopt;
  return Message("the output's {} is {}: {} taps with dilation {} do not fit {} with pads {} and {}", name,
                 axis.output(), axis.taps, axis.dilation, axis.input, axis.pad_before, axis.pad_after);
}

std::optional<Message> fault_in_tensors(const Case& request, const Problem& problem) {
  const auto wanted_shape = [&](size_t index) -> Shape {
    if (index == kOffset) return problem.offset_shape();
    if (index == kBias) return {problem.out_channels};
    return {problem.out_channels, problem.height.taps, problem.width.taps, problem.in_channels / problem.groups};
  };
  if (!is_device_float(problem.dtype)) {
    return Message("x is {}, and must be float32, float16 or bfloat16", problem.dtype);
  }
  for (const size_t index : {kWeight, kOffset, kBias}) {
    if (!request.inputs[index]) continue;
    const std::string_view name = request.op->signature.inputs[index].name;
    const TensorType tensor = request.input(index);
    if (tensor.dtype != problem.dtype) {
      return Message("x is {} and {} {}; the types must be equal", problem.dtype, name, tensor.dtype);
    }
    if (const Shape wanted = wanted_shape(index); tensor.shape != wanted) {
      return Message("{} has shape {}, and as {} it must be {}; x is read as [n, inH, inW, inC]", name, tensor.shape,
                     kLayouts.at(index), wanted);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<int64_t> Axis::travel() const {
  int64_t padded = 0;
  int64_t reach = 0;
  int64_t distance = 0;
  if (__builtin_add_overflow(input, pad_before, &padded) || __builtin_add_overflow(padded, pad_after, &padded) ||
      __builtin_mul_overflow(taps - 1, dilation, &reach) || __builtin_sub_overflow(padded, reach, &distance) ||
      __builtin_sub_overflow(distance, 1, &distance)) {
    return std::nullopt;
  }
  return distance;
}

Shape Problem::offset_shape() const {
  return {batch, height.output(), width.output(), saturating_multiply(kOffsetPlanes * taps(), deformable_groups)};
}

Shape Problem::deform_out_shape() const {
  return {batch, saturating_multiply(height.output(), height.taps), saturating_multiply(width.output(), width.taps),
          in_channels};
}

std::optional<Message> fault_in_geometry(const Case& request) {
  for (const size_t index : {kX, kWeight}) {
    if (const Shape shape = shape_of(request, index); shape.rank() != 4) {
      return Message("{} has shape {}, and must be {}", request.op->signature.inputs[index].name, shape,
                     kLayouts.at(index));
    }
  }
  for (const size_t index : {kKernelSize, kStride, kPadding, kDilation}) {
    if (auto fault = fault_in_list(request, index)) return fault;
  }
  for (const size_t index : {kGroups, kDeformableGroups}) {
    const std::string_view name = request.op->signature.attributes[index].name;
    const int64_t count = request.attribute<int64_t>(index);
    if (count == 0) return Message("{} is 0, and CANN crashes, dividing by it", name);
    if (count < 0) return Message("{} is {}, and must be at least 1", name, count);
  }
  const Problem problem = problem_of(request);
  if (saturating_multiply(problem.height.taps, problem.width.taps) > kMostPoints) {
    return Message("kernel_size is {} by {}, and may have {} taps at most", problem.height.taps, problem.width.taps,
                   kMostPoints);
  }
  if (auto fault = fault_in_axis("height", problem.height)) return fault;
  return fault_in_axis("width", problem.width);
}

Problem problem_of(const Case& request) {
  const Shape x = shape_of(request, kX);
  const auto axis = [&](size_t index) -> Axis {
    const auto& padding = request.attribute<Integers>(kPadding);
    return {.input = x[1 + index],
            .taps = request.attribute<Integers>(kKernelSize)[index],
            .stride = request.attribute<Integers>(kStride)[2 + index],
            .dilation = request.attribute<Integers>(kDilation)[2 + index],
            .pad_before = padding[2 * index],
            .pad_after = padding[(2 * index) + 1]};
  };
  const auto& given = request.inputs[kX];
  return {.dtype = given ? given->dtype.value_or(Dtype::kFloat32) : Dtype::kFloat32,
          .batch = x[0],
          .in_channels = x[3],
          .out_channels = shape_of(request, kWeight)[0],
          .height = axis(0),
          .width = axis(1),
          .groups = request.attribute<int64_t>(kGroups),
          .deformable_groups = request.attribute<int64_t>(kDeformableGroups),
          .has_bias = request.inputs[kBias].has_value(),
          .modulated = request.attribute<bool>(kModulated)};
}

std::optional<Message> fault_in(const Case& request) {
  const Platform& platform = request.platform;
  if (!cube::is_a2_or_a3(platform.soc)) {
    return Message("the soc is {}, and CANN has this operator for {} and {} only", platform.soc, Soc::kAscend910B,
                   Soc::kAscend91093);
  }
  if (platform.cube_cores == 0) return Message("the platform has no cube cores");
  if (auto fault = fault_in_geometry(request)) return fault;
  const Problem problem = problem_of(request);
  if (saturating_multiply(problem.height.input, problem.width.input) > INT32_MAX) {
    return Message("an image has {} by {} pixels, and may have {} at most", problem.height.input, problem.width.input,
                   INT32_MAX);
  }
  return fault_in_tensors(request, problem);
}

}  // namespace tilecalc::deformable_conv2d
