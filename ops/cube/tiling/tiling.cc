#include "ops/cube/tiling/tiling.h"

namespace tilecalc::cube {
namespace {

search::Element element_of(Dtype dtype) {
  if (dtype == Dtype::kInt8) return search::Element::kInt8;
  return dtype == Dtype::kFloat32 ? search::Element::kFloat32 : search::Element::kAny16Bits;
}

search::Operand operand_of(Dtype dtype, bool is_nz, bool transposed) {
  return {.element = element_of(dtype),
          .arrangement = is_nz ? search::Arrangement::kNz : search::Arrangement::kNd,
          .transposed = transposed};
}

}  // namespace

search::Request request_for(const Problem& problem) {
  const auto& [dtype, options] = problem.operands;
  const Memories& memories = problem.memories;
  return {.chip = memories.soc == Soc::kAscend950 ? search::Chip::k950 : search::Chip::k910B,
          .budget = {.l1 = memories.l1, .l0a = memories.l0a, .l0b = memories.l0b, .l0c = memories.l0c, .ub = INT32_MAX},
          .a = operand_of(dtype, options.a_is_nz, options.transpose_a),
          .b = operand_of(dtype, options.b_is_nz, options.transpose_b),
          .c = {.bits = element_bits(problem.operands.output_dtype())},
          .bias = {.bits = element_bits(options.bias.value_or(Dtype::kFloat32))},
          .has_bias = options.bias.has_value(),
          .original = problem.extents,
          .original_depth_of_b = problem.extents.depth,
          .shape = problem.extents};
}

std::variant<CubeTiling, Refusal> tile(const search::Request& request, Warnings& warnings) {
  const search::Outcome outcome = search::tile(request);
  if (const auto& fault = outcome.fault) {
    const auto [first, second, third, fourth] = fault->numbers;
    return reject(fmt::runtime(fault->pattern), first, second, third, fourth);
  }
  if (outcome.first_wrapped != 0) {
    warn(warnings, Hazard::kIntegerWrap,
         "a cost of {} wraps in 32 bits, so the product's tiling is valid but arbitrary", outcome.first_wrapped);
  }
  return CubeTiling{outcome.fields.value_or(search::Fields())};
}

std::vector<Buffer> buffers_of(const CubeTiling& tiling, const Operands& operands) {
  const int64_t size = element_size(operands.dtype);
  // An int8 block that is transposed on its way into L0 is padded sideways.
  const auto side = [&](int64_t base, bool lies_across) {
    return operands.dtype == Dtype::kInt8 && lies_across ? align_up(base, kFractalRowBytes) : base;
  };
  const int64_t rows = side(tiling.baseM, operands.options.transpose_a);
  const int64_t columns = side(tiling.baseN, !operands.options.transpose_b);
  const auto l1_depth = [&](bool lies_across) {
    return operands.wide() && lies_across ? align_up(tiling.baseK, kFractalRows) : tiling.baseK;
  };
  const auto l0_depth = [&](int64_t granule) {
    return align_up(tiling.baseK, granule * fractal_depth(operands.dtype));
  };
  std::vector<Buffer> buffers = {
      {"a slots", size * rows * l1_depth(operands.options.transpose_a), tiling.depthA1, Memory::kL1},
      {"b slots", size * columns * l1_depth(!operands.options.transpose_b), tiling.depthB1, Memory::kL1},
      {"a block", size * rows * l0_depth(operands.a_granule()), tiling.dbL0A, Memory::kL0a},
      {"b block", size * columns * l0_depth(operands.b_granule()), tiling.dbL0B, Memory::kL0b},
      {"accumulator", kAccumulatorBytes * tiling.baseM * tiling.baseN, tiling.dbL0C, Memory::kL0c}};
  if (operands.options.bias) {
    buffers.push_back({"bias slot", operands.bias_size() * tiling.baseN, 1, Memory::kL1});
    buffers.push_back({"bias block", kAccumulatorBytes * tiling.baseN, 1, Memory::kBiasTable});
  }
  return buffers;
}

}  // namespace tilecalc::cube
