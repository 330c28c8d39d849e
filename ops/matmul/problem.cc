#include "ops/matmul/problem.h"

#include <algorithm>

#include "lib/model/operator.h"

namespace tilecalc::matmul {
namespace {

std::optional<Message> fault_in_layouts(const Case& request) {
  for (const size_t index : {kA, kB, kBias}) {
    if (!request.inputs[index]) continue;
    const std::string_view name = request.op->signature.inputs[index].name;
    const TensorType tensor = request.input(index);
    const size_t rank = index == kBias ? 1 : 2;
    if (tensor.shape.rank() != rank) return Message("{} has shape {}, and must have rank {}", name, tensor.shape, rank);
    if (tensor.format != Format::kNd) return Message("{} has format {}, and must have ND", name, tensor.format);
  }
  return std::nullopt;
}

std::optional<Message> fault_in_bias(const TensorType& bias, const cube::Problem& problem) {
  const Dtype dtype = problem.operands.dtype;
  if (!is_device_float(bias.dtype)) return Message("bias is {}, and must be float32, float16 or bfloat16", bias.dtype);
  if (bias.dtype == Dtype::kFloat16 && dtype == Dtype::kBfloat16) {
    return Message("bias is float16, which does not go with a of bfloat16");
  }
  if (bias.dtype == Dtype::kBfloat16 && problem.memories.soc != Soc::kAscend950) {
    return Message("bias is bfloat16, which {} takes and {} does not", Soc::kAscend950, problem.memories.soc);
  }
  if (bias.shape[0] != problem.extents.columns) {
    return Message("bias has shape {}, and N is {}", bias.shape, problem.extents.columns);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Message> fault_in(const Case& request) {
  const Soc soc = request.platform.soc;
  if (!cube::is_a2_or_a3(soc) && soc != Soc::kAscend950) {
    return Message("the soc is {}, and must be {}, {} or {}", soc, Soc::kAscend910B, Soc::kAscend91093,
                   Soc::kAscend950);
  }
  const TensorType a = request.input(kA);
  const TensorType b = request.input(kB);
  if (!is_device_float(a.dtype)) return Message("a is {}, and must be float16, bfloat16 or float32", a.dtype);
  if (b.dtype != a.dtype) return Message("a is {} and b {}; the types must be equal", a.dtype, b.dtype);
  if (auto fault = fault_in_layouts(request)) return fault;

  const cube::Problem problem = problem_of(request);
  const auto [rows, columns, depth] = problem.extents;
  const KernelOptions& options = problem.operands.options;
  if (const int64_t b_depth = b.shape[options.transpose_b ? 1 : 0]; b_depth != depth) {
    return Message("K is {} by a {} with transpose_a {}, but {} by b {} with transpose_b {}", depth, a.shape,
                   options.transpose_a, b_depth, b.shape, options.transpose_b);
  }
  if (std::min({rows, columns, depth}) < 1 || std::max({rows, columns, depth}) > INT32_MAX) {
    return Message("M, N and K are {}, {} and {}, and each must be from 1 to {}", rows, columns, depth, INT32_MAX);
  }
  return options.bias ? fault_in_bias(request.input(kBias), problem) : std::nullopt;
}

cube::Problem problem_of(const Case& request) {
  const TensorType a = request.input(kA);
  KernelOptions options{.transpose_a = request.attribute<bool>(kTransposeA),
                        .transpose_b = request.attribute<bool>(kTransposeB)};
  if (request.inputs[kBias]) options.bias = request.input(kBias).dtype;
  return {.extents = {.rows = a.shape[options.transpose_a ? 1 : 0],
                      .columns = request.input(kB).shape[options.transpose_b ? 0 : 1],
                      .depth = a.shape[options.transpose_a ? 0 : 1]},
          .operands = {.dtype = a.dtype, .options = options},
          .memories = cube::Memories::of(request.platform)};
}

}  // namespace tilecalc::matmul
