#include "ops/batch_norm_grad/problem.h"

#include <algorithm>

#include "lib/model/operator.h"

namespace tilecalc::batch_norm_grad {
namespace {

/// CANN's products of extents and sizes are exact below this.
constexpr int64_t kTooManyElements = int64_t{1} << 56;

bool channels_come_last(Format format) { return format == Format::kNhwc || format == Format::kNdhwc; }

std::optional<size_t> rank_of(Format format) {
  if (format == Format::kNchw || format == Format::kNhwc) return 4;
  if (format == Format::kNcdhw || format == Format::kNdhwc) return 5;
  return std::nullopt;
}

std::optional<Message> fault_in_platform(const Platform& platform) {
  if (platform.soc != Soc::kAscend950) {
    return Message("the soc is {}, and CANN has this operator for {} only", platform.soc, Soc::kAscend950);
  }
  if (platform.vector_cores == 0 || platform.ub_offered() == 0) {
    return Message("there are {} vector cores with {} bytes of UB, and neither may be 0", platform.vector_cores,
                   platform.ub_offered());
  }
  return std::nullopt;
}

std::optional<Message> fault_in_big_inputs(const TensorType& dy, const TensorType& x) {
  if (!is_device_float(dy.dtype)) {
    return Message("y_backprop is {}, and must be float32, float16 or bfloat16", dy.dtype);
  }
  const auto rank = rank_of(dy.format);
  if (!rank) return Message("y_backprop has format {}, and must have NCHW, NHWC, NCDHW or NDHWC", dy.format);
  if (dy.shape.rank() != *rank) {
    return Message("y_backprop has shape {}, and format {} needs rank {}", dy.shape, dy.format, *rank);
  }
  if (dy.shape.elements() == 0) return Message("y_backprop has shape {}, and may not be empty", dy.shape);
  if (dy.shape.elements() >= kTooManyElements) {
    return Message("y_backprop has shape {}, and from 2^56 elements CANN's products wrap", dy.shape);
  }
  if (x.dtype != dy.dtype) return Message("x is {} and y_backprop {}; the types must be equal", x.dtype, dy.dtype);
  if (x.shape != dy.shape) return Message("x has shape {} and y_backprop {}; they must be equal", x.shape, dy.shape);
  if (x.format != dy.format) {
    return Message("x has format {} and y_backprop {}; they must be equal", x.format, dy.format);
  }
  return std::nullopt;
}

std::optional<Message> fault_in_small_tensors(const Case& request, const TensorType& dy) {
  const Signature& signature = request.op->signature;
  const Shape wanted = {dy.shape[channel_axis(dy).value_or(0)]};
  const auto wrong_shape = [&](std::string_view name, const Shape& shape) {
    return Message("{} has shape {}, and y_backprop of shape {} and format {} needs [{}]", name, shape, dy.shape,
                   dy.format, wanted[0]);
  };
  for (const size_t index : {kScale, kMean, kDeviation, kUnread}) {
    if (!request.inputs[index]) continue;
    const std::string_view name = signature.inputs[index].name;
    const TensorType tensor = request.input(index);
    if (tensor.dtype != Dtype::kFloat32) return Message("{} is {}, and must be float32", name, tensor.dtype);
    if (index != kUnread && tensor.shape != wanted) return wrong_shape(name, tensor.shape);
  }
  // Stricter than the check that all operators share, which takes [] for [1].
  for (const size_t index : {kDgamma, kDbeta}) {
    const auto& given = request.outputs[index];
    const Shape shape = given ? given->shape.value_or(wanted) : wanted;
    if (shape != wanted) return wrong_shape(signature.outputs[index].name, shape);
  }
  return std::nullopt;
}

View folded(const TensorType& dy, bool training) {
  const bool channels_last = channels_come_last(dy.format);
  const int64_t channels = dy.shape[channel_axis(dy).value_or(0)];
  const int64_t values = dy.shape.elements() / channels;
  const int64_t rows = channels_last ? values : dy.shape[0];
  const int64_t columns = values / rows;
  if (channels == 1 && (!training || columns == 1)) return {.rows = 1, .channels = 1, .columns = values};
  return {.rows = rows, .channels = channels, .columns = columns};
}

}  // namespace

TensorType big_input(const Case& request, size_t index) {
  return request.input(index, request.attribute<Format>(kDataFormat));
}

std::optional<size_t> channel_axis(const TensorType& tensor) {
  if (rank_of(tensor.format) != tensor.shape.rank()) return std::nullopt;
  return channels_come_last(tensor.format) ? tensor.shape.rank() - 1 : 1;
}

std::optional<Message> fault_in(const Case& request) {
  const TensorType dy = big_input(request, kDy);
  if (auto fault = fault_in_platform(request.platform)) return fault;
  if (auto fault = fault_in_big_inputs(dy, big_input(request, kX))) return fault;
  if (auto fault = fault_in_small_tensors(request, dy)) return fault;
  const size_t entries = request.attribute<std::vector<bool>>(kOutputMask).size();
  if (!request.attribute<bool>(kIsTraining) && entries != 3) {
    return Message("output_mask has length {}, and inference needs 3", entries);
  }
  return std::nullopt;
}

Problem problem_of(const Case& request) {
  const TensorType dy = big_input(request, kDy);
  const bool training = request.attribute<bool>(kIsTraining);
  std::array wanted = {true, true, true};
  if (!training) std::ranges::copy(request.attribute<std::vector<bool>>(kOutputMask), wanted.begin());
  return {.dtype = dy.dtype,
          .view = folded(dy, training),
          .training = training,
          .epsilon = request.attribute<float>(kEpsilon),
          .wanted = wanted};
}

}  // namespace tilecalc::batch_norm_grad
