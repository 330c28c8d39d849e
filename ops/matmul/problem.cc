#include "ops/matmul/problem.h"

#include <algorithm>

#include "lib/model/operator.h"

namespace tilecalc::matmul {
namespace {

std::optional<Message> fault_in_layouts(const Case& request) {
  const size_t rank_of_a = request.input(kA).shape.rank();
  if (rank_of_a != 2 && rank_of_a != 3) {
    return Message("a has shape {}, and must have rank 2 or 3", request.input(kA).shape);
  }
  for (const size_t index : {kA, kB, kBias}) {
    if (!request.inputs[index]) continue;
    const std::string_view name = request.op->signature.inputs[index].name;
    const TensorType tensor = request.input(index);
    const size_t rank = index == kBias ? 1 : rank_of_a;
    if (tensor.shape.rank() != rank) return Message("{} has shape {}, and must have rank {}", name, tensor.shape, rank);
    if (tensor.format == Format::kNd) continue;
    if (index == kBias) return Message("{} has format {}, and must have ND", name, tensor.format);
    if (tensor.format != Format::kFractalNz) {
      return Message("{} has format {}, and must have ND or FRACTAL_NZ", name, tensor.format);
    }
  }
  return std::nullopt;
}

std::optional<Message> fault_in_batch(const Batch& batch) {
  const auto [fewer, more] = std::minmax(batch.of_a, batch.of_b);
  if (fewer < 1 || more > INT32_MAX) {
    return Message("the batch is {} by a and {} by b, and each must be from 1 to {}", batch.of_a, batch.of_b,
                   INT32_MAX);
  }
  if (fewer == more || fewer == 1) return std::nullopt;
  return Message("the batch is {} by a and {} by b; they must be equal, or one of them 1", batch.of_a, batch.of_b);
}

/// The rows of a stored matrix, or its columns.
int64_t side_of(const Shape& shape, bool columns) { return shape[shape.rank() - (columns ? 1 : 2)]; }

std::optional<Message> fault_in_bias(const TensorType& bias, const cube::Problem& problem) {
  const Dtype dtype = problem.operands.dtype;
  if (dtype == Dtype::kInt8 && bias.dtype != Dtype::kInt32) {
    return Message("bias is {}, and must be int32 for a of int8", bias.dtype);
  }
  if (dtype != Dtype::kInt8 && !is_device_float(bias.dtype)) {
    return Message("bias is {}, and must be float32, float16 or bfloat16", bias.dtype);
  }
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
  if (!is_device_float(a.dtype) && a.dtype != Dtype::kInt8) {
    return Message("a is {}, and must be float16, bfloat16, float32 or int8", a.dtype);
  }
  if (b.dtype != a.dtype) return Message("a is {} and b {}; the types must be equal", a.dtype, b.dtype);
  if (auto fault = fault_in_layouts(request)) return fault;

  const Problem problem = problem_of(request);
  const auto [rows, columns, depth] = problem.extents;
  const KernelOptions& options = problem.operands.options;
  if (const int64_t b_depth = side_of(b.shape, options.transpose_b); b_depth != depth) {
    return Message("K is {} by a {} with transpose_a {}, but {} by b {} with transpose_b {}", depth, a.shape,
                   options.transpose_a, b_depth, b.shape, options.transpose_b);
  }
  if (std::min({rows, columns, depth}) < 1 || std::max({rows, columns, depth}) > INT32_MAX) {
    return Message("M, N and K are {}, {} and {}, and each must be from 1 to {}", rows, columns, depth, INT32_MAX);
  }
  if (auto fault = fault_in_batch(problem.batch.value_or(Batch()))) return fault;
  return options.bias ? fault_in_bias(request.input(kBias), problem) : std::nullopt;
}

Problem problem_of(const Case& request) {
  const TensorType a = request.input(kA);
  const TensorType b = request.input(kB);
  const bool transpose_a = request.attribute<bool>(kTransposeA);
  const bool transpose_b = request.attribute<bool>(kTransposeB);
  Problem problem{};
  problem.extents = {.rows = side_of(a.shape, transpose_a),
                     .columns = side_of(b.shape, !transpose_b),
                     .depth = side_of(a.shape, !transpose_a)};
  problem.dtype = problem.operands.dtype = a.dtype;
  KernelOptions& options = problem.operands.options;
  options.transpose_a = transpose_a;
  options.transpose_b = transpose_b;
  options.a_is_nz = a.format == Format::kFractalNz;
  options.b_is_nz = b.format == Format::kFractalNz;
  if (request.inputs[kBias]) options.bias = request.input(kBias).dtype;
  problem.memories = cube::Memories::of(request.platform);
  if (a.shape.rank() == 3) problem.batch = {.of_a = a.shape[0], .of_b = b.shape[0]};
  problem.multi_core = request.attribute<bool>(kMultiCore);
  return problem;
}

Message Problem::summary() const {
  const auto [rows, columns, depth] = extents;
  if (!batch) return Message("M {} x N {} x K {} in {}", rows, columns, depth, dtype);
  return Message("a batch of {}, each M {} x N {} x K {} in {}", matrices(), rows, columns, depth, dtype);
}

}  // namespace tilecalc::matmul
