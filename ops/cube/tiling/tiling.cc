#include "ops/cube/tiling/tiling.h"

#include <algorithm>

#include "ops/cube/tiling/search.h"

namespace tilecalc::cube {
namespace {

constexpr int32_t field(int64_t value) { return static_cast<int32_t>(value); }

/// 0 walks down the rows under a group of columns, and 1 along the columns beside a group of rows.
int32_t iterate_order(const Problem& problem, const BaseBlock& block, const L1Plan& plan, Costs& costs) {
  const auto [rows, columns, depth] = problem.extents;
  const auto holds_all = [&](const Panel& panel) {
    return panel.depth * fractal_depth(problem.operands.dtype) >= problem.extents.depth;
  };
  if (!holds_all(plan.a)) return 0;
  if (!holds_all(plan.b)) return 1;
  const int64_t row_groups = ceil_div(rows, plan.a.blocks * block.size.rows * kFractalRows);
  const int64_t column_groups = ceil_div(columns, plan.b.blocks * block.size.columns * kFractalRows);
  const int64_t a_kept = costs.wrapped(rows + (columns * row_groups));
  return a_kept < costs.wrapped(columns + (rows * column_groups)) ? 1 : 0;
}

CubeTiling fields_of(const Problem& problem, const BaseBlock& block, const L1Plan& plan, Costs& costs) {
  const Extents& extents = problem.extents;
  const int64_t a_steps = ceil_div(plan.a.depth, block.size.depth);
  const int64_t b_steps = ceil_div(plan.b.depth, block.size.depth);
  return {.M = field(extents.rows),
          .N = field(extents.columns),
          .Ka = field(extents.depth),
          .Kb = field(extents.depth),
          .singleCoreM = field(extents.rows),
          .singleCoreN = field(extents.columns),
          .singleCoreK = field(extents.depth),
          .baseM = field(kFractalRows * block.size.rows),
          .baseN = field(kFractalRows * block.size.columns),
          .baseK = field(fractal_depth(problem.operands.dtype) * block.size.depth),
          .depthA1 = field(a_steps * plan.a.blocks * plan.a.copies),
          .depthB1 = field(b_steps * plan.b.blocks * plan.b.copies),
          .stepM = field(plan.a.blocks),
          .stepN = field(plan.b.blocks),
          .isBias = problem.operands.options.bias ? 1 : 0,
          .iterateOrder = iterate_order(problem, block, plan, costs),
          .shareL0CSize = field(kAccumulatorBytes * kFractalRows * kFractalRows * block.size.rows * block.size.columns),
          .stepKa = field(a_steps),
          .stepKb = field(b_steps)};
}

/// A float32 block is padded to whole pairs of fractals in L1, and b gives up slots if that overflows it.
/// CANN counts a padded block's elements in 16 bits.
std::optional<Refusal> make_room_for_padding(const Problem& problem, CubeTiling& tiling) {
  constexpr int64_t kModulus = 65536;
  const int64_t padded_depth = align_up(tiling.baseK, kFractalRows);
  const int64_t a_block =
      tiling.baseM * (problem.operands.options.transpose_a ? padded_depth : tiling.baseK) % kModulus;
  const int64_t b_block = tiling.baseN * padded_depth % kModulus;
  const int64_t bytes = element_size(Dtype::kFloat32) * ((tiling.depthA1 * a_block) + (tiling.depthB1 * b_block));
  if (bytes <= problem.memories.l1) return std::nullopt;
  if (b_block == 0) {
    return reject("CANN crashes, dividing by zero: a block of b has {} by {} elements, which is 0 in 16 bits",
                  padded_depth, tiling.baseN);
  }
  tiling.depthB1 = field(std::max<int64_t>(1, int64_t{tiling.depthB1} * tiling.baseN * tiling.baseK / b_block));
  tiling.stepN = std::min(tiling.stepN, tiling.depthB1);
  return std::nullopt;
}

std::optional<Refusal> finish(const Problem& problem, const L1Plan& plan, CubeTiling& tiling) {
  const Dtype dtype = problem.operands.dtype;
  if (problem.operands.wide()) {
    if (problem.memories.soc != Soc::kAscend950) {
      if (auto refusal = make_room_for_padding(problem, tiling)) return refusal;
    }
    if (tiling.baseK == fractal_depth(dtype)) {
      tiling.stepKb = 1;
      tiling.depthB1 = field(tiling.stepN * plan.b.copies);
    }
  }
  const int64_t sides = (int64_t{tiling.depthA1} * tiling.baseM) + (int64_t{tiling.depthB1} * tiling.baseN);
  const int64_t l1_bytes = (element_size(dtype) * tiling.baseK * sides) + (tiling.baseN * problem.budgeted_bias_size());
  if (l1_bytes > problem.memories.l1) {
    return reject("the best plan needs {} bytes of L1, and {} are offered", l1_bytes, problem.memories.l1);
  }
  tiling.shareL1Size = field(l1_bytes);
  return std::nullopt;
}

}  // namespace

std::variant<CubeTiling, Refusal> tile(const Problem& problem, Warnings& warnings) {
  const Extents fractals{.rows = smoothed(ceil_div(problem.extents.rows, kFractalRows)),
                         .columns = smoothed(ceil_div(problem.extents.columns, kFractalRows)),
                         .depth = smoothed(ceil_div(problem.extents.depth, fractal_depth(problem.operands.dtype)))};
  Costs costs;
  const auto block = choose_base_block(problem, fractals, costs);
  if (!block) {
    const Memories& memories = problem.memories;
    return reject("none of the base blocks that CANN tries fits {} bytes of L1, {} of L0A, {} of L0B and {} of L0C",
                  memories.l1, memories.l0a, memories.l0b, memories.l0c);
  }
  const auto choice = choose_l1_plan(problem, fractals, *block, costs);
  if (const auto* refusal = std::get_if<Refusal>(&choice)) return *refusal;
  const auto& plan = std::get<L1Plan>(choice);
  CubeTiling tiling = fields_of(problem, *block, plan, costs);
  if (const auto refusal = finish(problem, plan, tiling)) return *refusal;
  if (costs.first_wrapped() != 0) {
    warn(warnings, Hazard::kIntegerWrap,
         "a cost of {} wraps in 32 bits, so the product's tiling is valid but arbitrary", costs.first_wrapped());
  }
  return tiling;
}

std::vector<Buffer> buffers_of(const CubeTiling& tiling, const Operands& operands) {
  const int64_t size = element_size(operands.dtype);
  const auto l1_depth = [&](bool lies_across) {
    return operands.wide() && lies_across ? align_up(tiling.baseK, kFractalRows) : tiling.baseK;
  };
  const auto l0_depth = [&](int64_t granule) {
    return align_up(tiling.baseK, granule * fractal_depth(operands.dtype));
  };
  std::vector<Buffer> buffers = {
      {"a slots", size * tiling.baseM * l1_depth(operands.options.transpose_a), tiling.depthA1, Memory::kL1},
      {"b slots", size * tiling.baseN * l1_depth(!operands.options.transpose_b), tiling.depthB1, Memory::kL1},
      {"a block", size * tiling.baseM * l0_depth(operands.a_granule()), tiling.dbL0A, Memory::kL0a},
      {"b block", size * tiling.baseN * l0_depth(operands.b_granule()), tiling.dbL0B, Memory::kL0b},
      {"accumulator", kAccumulatorBytes * tiling.baseM * tiling.baseN, tiling.dbL0C, Memory::kL0c}};
  if (operands.options.bias) {
    buffers.push_back({"bias slot", operands.bias_size() * tiling.baseN, 1, Memory::kL1});
    buffers.push_back({"bias block", kAccumulatorBytes * tiling.baseN, 1, Memory::kBiasTable});
  }
  return buffers;
}

}  // namespace tilecalc::cube
