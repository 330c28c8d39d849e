#include <algorithm>
#include <tuple>

#include "lib/tiling/cube/steps.h"

namespace tilecalc::cube::search {
namespace {

constexpr int32_t field(int64_t value) { return static_cast<int32_t>(value); }

/// The depth of a fractal, as CANN takes it when cores share the depth.
int64_t unit_of_split_depth(const Request& request) {
  for (const Element element : {Element::kFloat32, Element::kInt8, Element::kInt4}) {
    if (request.a.element == element || request.b.element == element) return Operand{element}.fractal_depth();
  }
  return kFractalRows;
}

/// The elements of one core's share. Many cores divide the padded extents, and not the true ones.
Extents share_of(const Request& request, const Extents& fractals, const Choice& choice, Costs& costs) {
  const Extents whole = whole_of(request);
  if (request.cores == 1) return whole;
  const Operand& a = request.a;
  const Operand& b = request.b;
  const auto output_outweighs_inputs = [&] {
    const auto [rows, columns, depth] = BaseBlock{choice.cores}.count_in(whole);
    const int64_t of_b = costs.wrapped(costs.wrapped(columns * depth) * a.bits());
    const int64_t of_a = costs.wrapped(costs.wrapped(rows * depth) * b.bits());
    return costs.wrapped(rows * columns) * 2 * request.c.bits > of_a + of_b;
  };
  const auto side = [&](int64_t Extents::* axis, const Operand& operand, bool is_aligned) {
    const int64_t extent = kFractalRows * fractals.*axis;
    const int64_t even = ceil_div(extent, choice.cores.*axis);
    if (!is_aligned && request.c.arrangement != Arrangement::kNz) return even;
    return aligned_share(extent, choice.cores.*axis, operand).value_or(even);
  };
  const bool aligns = choice.aligns_shares || a.arrangement == Arrangement::kNz || b.arrangement == Arrangement::kNz;
  return {
      side(&Extents::rows, a, aligns && a.transposed),
      side(&Extents::columns, b, aligns && (!b.transposed || output_outweighs_inputs())),
      request.splits_depth ? ceil_div(fractals.depth, choice.cores.depth) * unit_of_split_depth(request) : whole.depth};
}

/// 0 walks down the rows under a group of columns, and 1 along the columns beside a group of rows.
int32_t iterate_order(const Request& request, const Extents& share, const Choice& choice, Costs& costs) {
  if (request.iterate_order) return *request.iterate_order;
  const L1Plan& plan = choice.plan;
  const auto holds_all = [&](const Panel& panel) { return panel.depth * request.a.fractal_depth() >= share.depth; };
  if (!holds_all(plan.a)) return 0;
  if (!holds_all(plan.b)) return 1;
  const int64_t row_groups = ceil_div(share.rows, plan.a.blocks * choice.block.size.rows * kFractalRows);
  const int64_t column_groups = ceil_div(share.columns, plan.b.blocks * choice.block.size.columns * kFractalRows);
  const int64_t a_kept = costs.wrapped(share.rows + (share.columns * row_groups));
  return a_kept < costs.wrapped(share.columns + (share.rows * column_groups)) ? 1 : 0;
}

/// The schedule OUTER_PRODUCT computes two output blocks at once, so a block that fills L0C is halved.
std::optional<Fault> pair_output_blocks(const Request& request, const Fields& fields, Choice& choice) {
  Extents& size = choice.block.size;
  const int64_t base_depth = size.depth * request.a.fractal_depth();
  if (base_depth < fields.singleCoreK &&
      (request.configuration == 1 || (request.configuration == 0 && request.batch.count != 0))) {
    return Fault{"OUTER_PRODUCT needs all of a core's K, which is {}, in one base block, which has {}",
                 {fields.singleCoreK, base_depth}};
  }
  if (2 * kOutputFractalBytes * size.rows * size.columns <= request.budget.l0c) return std::nullopt;
  const bool halves_columns = fields.iterateOrder == 0;
  int64_t& side = halves_columns ? size.columns : size.rows;
  side = ceil_div(side, 2);
  (halves_columns ? choice.plan.b : choice.plan.a).blocks *= 2;
  return std::nullopt;
}

/// A float32 block is padded to whole pairs of fractals in L1, and b gives up slots if that overflows it.
/// CANN counts a padded block's elements in 16 bits.
std::optional<Fault> make_room_for_padding(const Request& request, Fields& fields) {
  constexpr int64_t kModulus = 65536;
  const int64_t padded_depth = align_up(fields.baseK, kFractalRows);
  const int64_t a_block =
      fields.baseM * (request.a.wide() && request.a.transposed ? padded_depth : fields.baseK) % kModulus;
  const int64_t b_block = fields.baseN * padded_depth % kModulus;
  const int64_t bytes = request.b.bytes((fields.depthA1 * a_block) + (fields.depthB1 * b_block));
  if (bytes <= request.budget.l1 || request.budget.l1 < 0) return std::nullopt;
  if (b_block == 0) {
    return Fault{"CANN crashes, dividing by zero: a block of b has {} by {} elements, which is 0 in 16 bits",
                 {padded_depth, fields.baseN},
                 Fault::Kind::kCrash};
  }
  fields.depthB1 = field(std::max<int64_t>(1, int64_t{fields.depthB1} * fields.baseN * fields.baseK / b_block));
  return std::nullopt;
}

/// Those that do not depend on the search.
Fields given_fields(const Request& request) {
  Fields fields;
  fields.M = field(request.original.rows);
  fields.N = field(request.original.columns);
  fields.Ka = field(request.original.depth);
  fields.Kb = field(request.original_depth_of_b);
  fields.isBias = request.has_bias ? 1 : 0;
  fields.BatchNum = request.batch.count;
  const auto as_tuple = [](const BatchLayout& layout) { return std::tuple_cat(layout); };
  std::tie(fields.ALayoutInfoB, fields.ALayoutInfoS, fields.ALayoutInfoN, fields.ALayoutInfoG, fields.ALayoutInfoD) =
      as_tuple(request.batch.a);
  std::tie(fields.BLayoutInfoB, fields.BLayoutInfoS, fields.BLayoutInfoN, fields.BLayoutInfoG, fields.BLayoutInfoD) =
      as_tuple(request.batch.b);
  std::tie(fields.CLayoutInfoB, fields.CLayoutInfoS1, fields.CLayoutInfoN, fields.CLayoutInfoG, fields.CLayoutInfoS2) =
      as_tuple(request.batch.c);
  return fields;
}

std::optional<Fault> add_blocks(const Request& request, const Choice& choice, Fields& fields) {
  const auto& [size, a_copies, b_copies] = choice.block;
  const Panel& a = choice.plan.a;
  const Panel& b = choice.plan.b;
  fields.baseM = field(kFractalRows * size.rows);
  fields.baseN = field(kFractalRows * size.columns);
  fields.baseK = field(request.a.fractal_depth() * size.depth);
  fields.dbL0A = field(a_copies);
  fields.dbL0B = field(b_copies);
  fields.stepKa = field(ceil_or_zero(a.depth, size.depth));
  fields.stepKb = field(ceil_or_zero(b.depth, size.depth));
  fields.depthA1 = field(fields.stepKa * a.blocks * a.copies);
  fields.depthB1 = field(fields.stepKb * b.blocks * b.copies);
  if (request.b.wide() && request.chip == Chip::k910B) {
    if (auto fault = make_room_for_padding(request, fields)) return fault;
  }
  fields.stepM = field(a.blocks);
  fields.stepN = std::min(field(b.blocks), fields.depthB1);
  if (request.b.wide() && fields.baseK == request.b.fractal_depth()) {
    fields.stepKb = 1;
    fields.depthB1 = field(fields.stepN * b.copies);
  }
  const auto slots = [&](const Operand& operand, int64_t count, int64_t side) {
    return operand.in_l1() ? 0 : count * operand.bytes(side * fields.baseK);
  };
  fields.shareL1Size =
      field(slots(request.a, fields.depthA1, fields.baseM) + slots(request.b, fields.depthB1, fields.baseN) +
            (fields.baseN * budgeted_bias_size(request)));
  fields.shareL0CSize = field(kOutputFractalBytes * size.rows * size.columns);
  return std::nullopt;
}

}  // namespace

std::variant<Fields, Fault> fields_of(const Request& request, const Extents& fractals, Choice choice, Costs& costs) {
  const Extents share = share_of(request, fractals, choice, costs);
  const Companion& c = request.c;
  if ((request.chip == Chip::k910 || request.chip == Chip::k310P) && c.place == Place::kScratch &&
      c.arrangement == Arrangement::kNd && share.columns * c.element_size() % kFractalRowBytes != 0) {
    return Fault{"a core's row of c has {} bytes, and in UB it must fill blocks of 32",
                 {share.columns * c.element_size()}};
  }
  Fields fields = given_fields(request);
  fields.usedCoreNum = field(choice.cores.rows * choice.cores.columns * choice.cores.depth);
  fields.singleCoreM = field(share.rows);
  fields.singleCoreN = field(share.columns);
  fields.singleCoreK = field(share.depth);
  fields.iterateOrder = iterate_order(request, share, choice, costs);
  if (request.pairs_output_blocks) {
    if (const auto fault = pair_output_blocks(request, fields, choice)) return *fault;
  }
  if (const auto fault = add_blocks(request, choice, fields)) return *fault;
  if (request.chip != Chip::k910B && request.chip != Chip::k950) add_ub_sizes(request, fields);
  return fields;
}

}  // namespace tilecalc::cube::search
