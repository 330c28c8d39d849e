#include "lib/tiling/cube/search.h"

#include <algorithm>

#include "lib/tiling/cube/steps.h"

namespace tilecalc::cube::search {
namespace {

bool has_share(const Request& request) {
  return request.share.rows != kUnset || request.share.columns != kUnset || request.share.depth != kUnset;
}

Extents with_defaults(const Extents& given, const Extents& defaults) {
  const auto extent = [&](int64_t Extents::* axis) { return given.*axis != kUnset ? given.*axis : defaults.*axis; };
  return {extent(&Extents::rows), extent(&Extents::columns), extent(&Extents::depth)};
}

int64_t shortest_of(const Extents& extents) { return std::min({extents.rows, extents.columns, extents.depth}); }

std::optional<Fault> fault_in_base(const Request& request) {
  const Budget& budget = request.budget;
  const auto [rows, columns, depth] = request.base;
  if (shortest_of(request.base) < kUnset) return Fault{"a negative side in SetFixSplit", {}, Fault::Kind::kUnknown};
  const auto overflows = [&](int64_t side, const Operand& operand, int64_t l0) {
    const bool is_too_deep = request.base.depth != kUnset && operand.bytes(side * request.base.depth) > l0;
    return side != kUnset && (side * kFractalRowBytes > l0 || is_too_deep);
  };
  const int64_t area = std::max(rows, kFractalRows) * std::max(columns, kFractalRows);
  if (overflows(rows, request.a, budget.l0a) || overflows(columns, request.b, budget.l0b) ||
      ((rows != kUnset || columns != kUnset) && area > budget.l0c / kAccumulatorBytes)) {
    return Fault{"the base block is fixed at {} by {} by {}, which does not fit L0", {rows, columns, depth}};
  }
  if (constexpr int64_t kMost = 256; budgets_bias(request) && columns > kMost) {
    return Fault{"baseN is fixed at {}, and the bias table holds {} columns", {columns, kMost}};
  }
  return std::nullopt;
}

std::optional<Fault> fault_in(const Request& request) {
  if (request.shape.rows == 0 || request.shape.columns == 0 || request.shape.depth == 0) {
    return Fault{"the shape is {} by {} by {}, which is empty",
                 {request.shape.rows, request.shape.columns, request.shape.depth}};
  }
  if ((request.chip == Chip::k910 || request.chip == Chip::k310P) && request.has_bias &&
      request.bias.place == Place::kL1) {
    return Fault{"this chip takes no bias from L1"};
  }
  if (auto fault = fault_in_base(request)) return fault;
  if (shortest_of(whole_of(request)) < 1 || depth_of_all_cores(request) < 1) {
    return Fault{"a shape that is not set, or not positive", {}, Fault::Kind::kUnknown};
  }
  if (request.cores < 1 && !has_share(request)) return Fault{"SetDim({})", {request.cores}, Fault::Kind::kUnknown};
  const Extents whole = whole_of(request);
  if (request.a.in_l1() && request.b.in_l1() && std::max(whole.rows, whole.columns) * whole.depth > INT32_MAX / 8) {
    return Fault{"both operands in L1, and sizes that may wrap in 32 bits", {}, Fault::Kind::kUnknown};
  }
  if (request.cores > 1 && align_up(std::max(whole.rows, whole.columns), kFractalRows) > INT32_MAX) {
    return Fault{"an extent that wraps in 32 bits once it is padded", {}, Fault::Kind::kUnknown};
  }
  return std::nullopt;
}

/// The sparse instruction takes 64 terms at a time.
void deepen_for_sparse_b(const Request& request, BaseBlock& block) {
  constexpr int64_t kTerms = 64;
  const Operand& b = request.b;
  const int64_t depth = std::max(align_down(block.size.depth * request.a.fractal_depth(), kTerms), kTerms);
  const int64_t columns =
      align_up(block.size.columns * kFractalRows, b.element == Element::kOther4Bits && !b.transposed ? kTerms : 1);
  block.size.depth = depth / request.a.fractal_depth();
  if (request.a.bytes(block.size.rows * kFractalRows * depth) > request.budget.l0a / kBothCopies) block.a_copies = 1;
  if (b.bytes(columns * depth) > request.budget.l0b / kBothCopies) block.b_copies = 1;
}

/// Takes what b needs of L1 off the budget.
std::variant<Choice, Fault> searched_choice(Request& request, const Extents& fractals, Costs& costs) {
  const auto smooth = [](int64_t extent) { return smoothed(extent, round_extent(extent)); };
  const Grid grid = request.cores == 1
                        ? Grid{{1, 1, 1}, {smooth(fractals.rows), smooth(fractals.columns), smooth(fractals.depth)}}
                        : choose_grid(request, fractals, costs);
  Budget& budget = request.budget;
  const int64_t offered = budget.l1;
  if (request.cores > 1 && request.b.in_l1()) {
    const int64_t columns = align_up(grid.share.columns, ceil_div(request.column_unit, kFractalRows));
    budget.l1 = costs.wrapped(budget.l1 - (kBothCopies * kFractalBytes * columns * grid.share.depth));
  }
  if (grid.overflows_l1) {
    return Fault{"b is in L1, and no core's share of it fits {} bytes", {offered}, Fault::Kind::kNoShare};
  }
  std::optional<BaseBlock> block = choose_base_block(request, grid.share, costs);
  if (!block) {
    return Fault{"none of the base blocks that CANN tries fits {} bytes of L1, {} of L0A, {} of L0B and {} of L0C",
                 {budget.l1, budget.l0a, budget.l0b, budget.l0c}};
  }
  if (request.is_sparse) deepen_for_sparse_b(request, *block);
  const auto plan = choose_l1_plan(request, grid, *block, costs);
  if (const auto* fault = std::get_if<Fault>(&plan)) return *fault;
  return Choice{grid.cores, *block, *std::get_if<L1Plan>(&plan)};
}

std::optional<Fault> fault_in_fields(const Request& request, const Fields& fields, Costs& costs) {
  const Budget& budget = request.budget;
  if (fields.stepM < 1 || fields.stepM > fields.depthA1) {
    return Fault{"no plan keeps a whole operand within {} bytes of L1", {budget.l1}};
  }
  if (fields.shareL1Size > budget.l1) {
    return Fault{"the best plan needs {} bytes of L1, and {} are offered", {fields.shareL1Size, budget.l1}};
  }
  if (fields.shareUbSize > budget.ub) {
    return Fault{"the best plan needs {} bytes of UB, and {} are offered", {fields.shareUbSize, budget.ub}};
  }
  if (request.batch.is_plain || fields.BatchNum <= 0) return std::nullopt;
  const auto of_batch = [&](int64_t elements) {
    return costs.wrapped(costs.wrapped(costs.wrapped(elements) * fields.BatchNum) * request.a.bits()) / 8;
  };
  const int64_t bytes = of_batch((int64_t{fields.singleCoreM} + fields.singleCoreN) * fields.singleCoreK) +
                        (request.has_bias ? of_batch(fields.singleCoreN) : 0);
  if (bytes <= budget.l1) return std::nullopt;
  return Fault{"a batch of {} takes {} bytes of L1, and {} are offered", {fields.BatchNum, bytes, budget.l1}};
}

void choose(Request& request, Costs& costs, Outcome& outcome) {
  const Extents whole = whole_of(request);
  const Extents fractals = BaseBlock{{kFractalRows, kFractalRows, request.a.fractal_depth()}}.count_in(whole);
  std::optional<Choice> stock = request.cores > 1 ? stock_choice(request) : std::nullopt;
  if (stock && request.is_sparse) deepen_for_sparse_b(request, stock->block);
  const std::variant<Choice, Fault> choice = stock ? *stock : searched_choice(request, fractals, costs);
  const auto* chosen = std::get_if<Choice>(&choice);
  const auto made = chosen != nullptr ? fields_of(request, fractals, *chosen, costs) : *std::get_if<Fault>(&choice);
  if (const auto* fields = std::get_if<Fields>(&made)) {
    outcome.fields = *fields;
    // CANN does not check a stock choice.
    if (!stock) outcome.fault = fault_in_fields(request, *fields, costs);
    return;
  }
  outcome.fault = *std::get_if<Fault>(&made);
  if (stock && outcome.fault->kind == Fault::Kind::kRefused) {
    outcome.fault = Fault{"OUTER_PRODUCT on several cores without SetShape", {}, Fault::Kind::kUnknown};
  }
}

}  // namespace

Extents whole_of(const Request& request) {
  return has_share(request) ? with_defaults(request.share, request.shape)
                            : with_defaults(request.shape, request.original);
}

int64_t depth_of_all_cores(const Request& request) { return with_defaults(request.shape, request.original).depth; }

Outcome tile(Request request) {
  Outcome outcome{fault_in(request)};
  if (!outcome.fault) {
    // A share that is given is tiled for one core, and the others are taken on trust.
    const int64_t cores = request.cores;
    if (has_share(request)) request.cores = 1;
    Costs costs;
    choose(request, costs, outcome);
    if (outcome.fields && has_share(request)) outcome.fields->usedCoreNum = static_cast<int32_t>(cores);
    outcome.first_wrapped = costs.first_wrapped();
  }
  outcome.l1_left = request.budget.l1;
  return outcome;
}

}  // namespace tilecalc::cube::search
