#include "ops/conv2d/conv2d.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "ops/conv2d/problem.h"

namespace tilecalc::conv2d {
namespace {

using Fault = std::optional<Message>;

/// tilecalc's own limits, which keep all the arithmetic of the route and the plan exact.
Fault beyond_limits(std::string_view name, const Shape& shape) {
  constexpr int64_t kMostElements = int64_t{1} << 40;
  int64_t elements = 1;
  for (const int64_t extent : shape) elements = saturating_multiply(elements, std::max<int64_t>(extent, 1));
  if (std::ranges::max(shape) <= INT32_MAX && elements <= kMostElements) return std::nullopt;
  return Message("{} has shape {}, and tilecalc takes extents below 2^31 and up to 2^40 elements", name, shape);
}

Fault fault_in_view(std::string_view name, const GivenTensor& given, size_t rank) {
  if (given.offset.value_or(0) < 0) {
    return Message("{} has offset {}, which may not be negative", name, given.offset.value_or(0));
  }
  if (!given.strides) return std::nullopt;
  if (given.strides->size() != rank) {
    return Message("{} has rank {}, and its strides have length {}", name, rank, given.strides->size());
  }
  const int64_t least = std::ranges::min(*given.strides);
  return least < 0 ? Fault(Message("{} has a stride of {}, and none may be negative", name, least)) : std::nullopt;
}

Fault fault_in_input(const Case& request, size_t index) {
  const auto& given = request.inputs[index];
  if (!given) return std::nullopt;
  const std::string_view name = request.op->signature.inputs[index].name;
  const auto [shape, dtype, format] = request.input(index, Format::kNchw);
  const Soc soc = request.platform.soc;
  const bool is_bias = index == kBias;
  if (!is_device_float(dtype)) return Message("{} is {}, and must be float16, bfloat16 or float32", name, dtype);
  if (!is_bias && dtype != Dtype::kFloat16 && (soc == Soc::kAscend910 || soc == Soc::kAscend310P)) {
    return Message("{} is {}, and on {} must be float16", name, dtype, soc);
  }
  const size_t rank = is_bias ? 1 : 4;
  if (shape.rank() != rank) return Message("{} has shape {}, and must have rank {}", name, shape, rank);
  const bool suits_bias = format == Format::kNd || format == Format::kNcl || format == Format::kNcdhw;
  if (format != Format::kNchw && (!is_bias || !suits_bias)) {
    return Message("{} has format {}, and must have {}", name, format,
                   std::string_view(is_bias ? "ND, NCHW, NCL or NCDHW" : "NCHW"));
  }
  if (auto fault = beyond_limits(name, shape)) return fault;
  return fault_in_view(name, *given, rank);
}

Fault fault_in_list(const Case& request, size_t index) {
  const std::string_view name = request.op->signature.attributes[index].name;
  const auto& list = request.attribute<Integers>(index);
  if (list.size() != 2 && (index != kPadding || list.size() != 4)) {
    return Message("{} has length {}, and must have {}", name, list.size(),
                   std::string_view(index == kPadding ? "2 or 4" : "2"));
  }
  const int64_t least = index == kStride || index == kDilation ? 1 : 0;
  for (const int64_t item : list) {
    if (item < least || item > INT32_MAX) {
      return Message("{} holds {}, and each item must be from {} to {}", name, item, least, INT32_MAX);
    }
  }
  return std::nullopt;
}

Fault fault_in_signature(const Case& request) {
  for (const size_t index : {kX, kWeight, kBias}) {
    if (auto fault = fault_in_input(request, index)) return fault;
  }
  for (const size_t index : {kStride, kPadding, kDilation, kOutputPadding}) {
    if (index == kOutputPadding && !request.attribute<bool>(kIsTransposed)) continue;
    if (auto fault = fault_in_list(request, index)) return fault;
  }
  const int64_t groups = request.attribute<int64_t>(kGroups);
  if (groups < 1 || groups > INT32_MAX) return Message("groups is {}, and must be from 1 to {}", groups, INT32_MAX);
  return std::nullopt;
}

Fault fault_in_channels(const Case& request, const Problem& problem) {
  const Shape weight = request.input(kWeight).shape;
  if (weight[0] % problem.groups != 0) {
    return Message("groups {} does not divide the first extent of weight {}", problem.groups, weight);
  }
  const int64_t wanted = problem.transposed ? weight[0] : problem.groups * weight[1];
  if (problem.in_channels != wanted) {
    return Message("x has {} channels, and weight {} with groups {} needs {}", problem.in_channels, weight,
                   problem.groups, wanted);
  }
  if (problem.bias && request.input(kBias).shape[0] != problem.out_channels) {
    return Message("bias has shape {}, and y has {} channels", request.input(kBias).shape, problem.out_channels);
  }
  return std::nullopt;
}

Fault fault_in_axis(std::string_view name, const Axis& axis, const Problem& problem, Soc soc) {
  const bool may_lack_taps = problem.transposed && soc == Soc::kAscend950 && axis.output == 0;
  if (axis.taps == 0 && !may_lack_taps) return Message("the {} of weight is 0", name);
  const int64_t padded = axis.input + axis.pad_before + axis.pad_after;
  if (!problem.transposed && problem.x_shape().elements() > 0 && padded < axis.window()) {
    return Message("the window's {} is {}, and that of x with its padding only {}", name, axis.window(), padded);
  }
  if (axis.output < 0) return Message("the {} of y would be {}", name, axis.output);
  if (const int64_t limit = std::max(axis.stride, axis.dilation); axis.output_padding >= limit) {
    return Message("output_padding of the {} is {}, and must be below the stride or the dilation, so below {}", name,
                   axis.output_padding, limit);
  }
  return std::nullopt;
}

Fault fault_in_transposed(const Case& request, const Problem& problem) {
  constexpr int64_t kLargestPad = 255;
  const Soc soc = request.platform.soc;
  if (soc == Soc::kAscend310B) return Message("{} has no transposed convolution", soc);
  if (problem.in_channels == 0) return Message("x has no channels, and a transposed convolution needs one");
  if (soc == Soc::kAscend950) {
    if (problem.height.input > 0 && problem.width.input > 0) return std::nullopt;
    return Message("x has shape {}, and a transposed convolution on {} needs a pixel", problem.x_shape(), soc);
  }
  if (problem.y_shape().elements() == 0) return std::nullopt;
  // CANN takes the first two items whatever the length of the list, so of four it takes the bottom for the left.
  for (const size_t index : {0, 1}) {
    const int64_t window = (index == 0 ? problem.height : problem.width).window();
    const int64_t pad = request.attribute<Integers>(kPadding)[index];
    if (window - 1 - pad > kLargestPad) {
      return Message("a window of {} with padding[{}] {} makes a forward pad of {}, and {} is the most", window, index,
                     pad, window - 1 - pad, kLargestPad);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Message> fault_in(const Case& request) {
  if (auto fault = fault_in_signature(request)) return fault;
  const Problem problem = problem_of(request);
  if (auto fault = fault_in_channels(request, problem)) return fault;
  if (auto fault = fault_in_axis("height", problem.height, problem, request.platform.soc)) return fault;
  if (auto fault = fault_in_axis("width", problem.width, problem, request.platform.soc)) return fault;
  const Shape y = problem.y_shape();
  if (auto fault = beyond_limits("y", y)) return fault;
  if (y.elements() > 0 && (problem.x_shape().elements() == 0 || problem.weight_shape().elements() == 0)) {
    return Message("x or weight is empty, and y of shape {} is not", y);
  }
  return problem.transposed ? fault_in_transposed(request, problem) : std::nullopt;
}

}  // namespace tilecalc::conv2d
