#include <algorithm>

#include "lib/base/numbers.h"
#include "ops/cube/tiling/search.h"

namespace tilecalc::cube {
namespace {

/// Draws up the plans that compete for L1: an operand is either resident, or streamed through it a panel at a time.
class Planner {
 public:
  Planner(const Problem& problem, const Extents& fractals, const BaseBlock& block, Costs& costs)
      : operands_(problem.operands),
        l1_(problem.memories.l1),
        whole_(fractals),
        base_(block.size),
        count_(block.count),
        full_depth_(count_.depth * base_.depth),
        a_cap_(depth_cap(block, base_.rows)),
        b_cap_(depth_cap(block, base_.columns)),
        costs_(costs) {}

  int64_t full_depth() const { return full_depth_; }

  std::optional<L1Plan> both_resident() const {
    const L1Plan plan{.a = {full_depth_, count_.rows}, .b = {full_depth_, count_.columns}, .traffic = least_traffic()};
    return fits(plan) ? std::optional(plan) : std::nullopt;
  }

  std::optional<L1Plan> a_resident() {
    L1Plan plan{.a = {full_depth_, count_.rows}, .b = {base_.depth}};
    if (!fits(plan)) return std::nullopt;
    double_unless_it_spills(plan, &L1Plan::b);
    const int64_t room = l1_ - (count_.rows * a_bytes(plan, full_depth_));
    plan.b.depth = deepest(align_down((room - bias_bytes(plan)) / b_layer(plan), operands_.b_granule()), b_cap_);
    if (plan.b.depth < whole_.depth) {
      plan.traffic = costs_.wrapped(whole_.rows + (count_.rows * whole_.columns));
      return plan;
    }
    const int64_t bias_allowance = operands_.options.bias ? kFractalBytes * base_.columns : 0;
    const int64_t blocks = room / (b_bytes(plan, whole_.depth) + bias_allowance);
    if (blocks == 0) return std::nullopt;
    plan.b.blocks = largest_divisor(count_.columns, blocks);
    if (plan.b.blocks * base_.columns == whole_.columns) plan.b.copies = 1;
    plan.traffic = least_traffic();
    return plan;
  }

  std::optional<L1Plan> b_resident() {
    L1Plan plan{.a = {base_.depth}, .b = {full_depth_, count_.columns}};
    if (!fits(plan)) return std::nullopt;
    double_unless_it_spills(plan, &L1Plan::a);
    const int64_t room = l1_ - (count_.columns * (b_bytes(plan, full_depth_) + bias_bytes(plan)));
    plan.a.depth = deepest(align_down(room / a_layer(plan), operands_.a_granule()), a_cap_);
    if (plan.a.depth < whole_.depth) {
      plan.traffic = costs_.wrapped(whole_.columns + (count_.columns * whole_.rows));
      return plan;
    }
    plan.a.blocks = largest_divisor(count_.rows, room / a_bytes(plan, whole_.depth));
    if (plan.a.blocks == count_.rows) plan.a.copies = 1;
    plan.traffic = least_traffic();
    return plan;
  }

  std::variant<L1Plan, Refusal> streamed() {
    L1Plan plan = most_copies(2);
    if (base_.rows != whole_.rows && base_.depth < whole_.depth && spills(with_b_depth(plan, whole_.depth))) {
      plan = most_copies(base_.depth);
    }
    plan.b.depth = base_.depth;
    if (base_.depth < whole_.depth) {
      if (const auto refusal = deepen(plan)) return *refusal;
      make_depths_divide(plan);
    }
    widen(plan);
    return plan;
  }

 private:
  static int64_t depth_cap(const BaseBlock& block, int64_t side) {
    constexpr int64_t kEnough = 32;  // moves, or fractals, for one copy into L1 to be worth its start
    return std::max(kEnough / block.moves, ceil_div(kEnough, side * block.size.depth));
  }

  static L1Plan with_b_depth(L1Plan plan, int64_t depth) {
    plan.b.depth = depth;
    return plan;
  }

  int64_t least_traffic() const { return whole_.rows + whole_.columns; }

  // The bytes that one base block's share of a panel takes, in all its copies. A layer is one fractal deep.
  int64_t a_layer(const L1Plan& plan) const { return kFractalBytes * base_.rows * plan.a.copies; }
  int64_t b_layer(const L1Plan& plan) const { return kFractalBytes * base_.columns * plan.b.copies; }
  int64_t a_bytes(const L1Plan& plan, int64_t depth) const {
    return align_up(depth, operands_.a_granule()) * a_layer(plan);
  }
  int64_t b_bytes(const L1Plan& plan, int64_t depth) const {
    return align_up(depth, operands_.b_granule()) * b_layer(plan);
  }
  int64_t bias_bytes(const L1Plan& plan) const {
    return kFractalRows * base_.columns * operands_.bias_size() * plan.b.copies;
  }

  /// As CANN reckons it: float32 counts twice, and a plan with a term beyond 32 bits neither fits nor spills.
  int64_t size_of(const L1Plan& plan) const {
    const int64_t factor = operands_.wide() ? 2 : 1;
    const int64_t a = saturating_multiply(factor * plan.a.blocks, a_bytes(plan, plan.a.depth));
    const int64_t b = saturating_multiply(factor * plan.b.blocks, b_bytes(plan, plan.b.depth));
    const int64_t bias = plan.b.blocks * bias_bytes(plan);
    return std::max({a, b, bias}) > INT32_MAX ? 0 : a + b + bias;
  }
  bool spills(const L1Plan& plan) const { return size_of(plan) > l1_; }
  bool fits(const L1Plan& plan) const { return size_of(plan) > 0 && !spills(plan); }

  void double_unless_it_spills(L1Plan& plan, Panel L1Plan::* panel) const {
    (plan.*panel).copies = kDoubleBuffer;
    if (spills(plan)) (plan.*panel).copies = 1;
  }

  /// The deepest panel of at most `layers` fractals and `cap` base blocks that divides the blocks evenly.
  int64_t deepest(int64_t layers, int64_t cap = kNoCap) const {
    return base_.depth * largest_divisor(count_.depth, std::min(std::min(layers, whole_.depth) / base_.depth, cap));
  }

  L1Plan most_copies(int64_t b_depth) const {
    L1Plan plan{.a = {.depth = base_.depth, .copies = kDoubleBuffer}, .b = {.depth = b_depth, .copies = kDoubleBuffer}};
    if (spills(plan)) plan.b.copies = 1;
    if (spills(plan)) plan.a.copies = 1;
    return plan;
  }

  /// An operand whose depth runs along its rows in memory gains most from a deep panel, so it is served first.
  std::optional<Refusal> deepen(L1Plan& plan) const {
    const bool transpose_a = operands_.options.transpose_a;
    const bool transpose_b = operands_.options.transpose_b;
    const int64_t room = l1_ - bias_bytes(plan);
    if (transpose_a && !transpose_b) return deepen_together(plan, room);
    const int64_t padded_a = a_layer(plan) * (operands_.a_granule() == 2 ? align_up(base_.depth, 2) : 1);
    const int64_t padded_b = b_layer(plan) * (operands_.wide() ? align_up(base_.depth, 2) : 1);
    if (!transpose_a && (!transpose_b || base_.rows > base_.columns)) {
      plan.a.depth = deepest((room - (base_.depth * padded_b)) / a_layer(plan));
      plan.b.depth = deepest((room - (plan.a.depth * a_layer(plan))) / padded_b, b_cap_);
    } else {
      plan.b.depth = deepest((room - (base_.depth * padded_a)) / b_layer(plan));
      plan.a.depth = deepest((room - (plan.b.depth * b_layer(plan))) / padded_a, a_cap_);
    }
    return std::nullopt;
  }

  std::optional<Refusal> deepen_together(L1Plan& plan, int64_t room) const {
    if (fits(with_b_depth(plan, whole_.depth))) {
      plan.b.depth = whole_.depth;
      const int64_t layers = (room - b_bytes(plan, whole_.depth)) / a_layer(plan);
      plan.a.depth = deepest(align_down(layers, operands_.a_granule()), a_cap_);
      return std::nullopt;
    }
    const int64_t layer = a_layer(plan) + b_layer(plan);
    int64_t layers = std::min(align_down(room / layer, base_.depth), whole_.depth);
    if (operands_.wide() && layers > 0 && align_up(layers, 2) * layer > room) --layers;
    if (layers < base_.depth) {
      return reject(
          "CANN crashes, dividing by zero: it shares {} bytes of L1 between a and b, and one base block of each takes "
          "{}",
          room, align_up(base_.depth, operands_.a_granule()) * layer);
    }
    plan.a.depth = plan.b.depth = deepest(layers, std::max(a_cap_, b_cap_));
    return std::nullopt;
  }

  void make_depths_divide(L1Plan& plan) const {
    const int64_t smaller = std::min(plan.a.depth, plan.b.depth);
    int64_t& larger = plan.a.depth > plan.b.depth ? plan.a.depth : plan.b.depth;
    if (larger % smaller == 0) return;
    larger = smaller * (whole_.depth % smaller == 0 ? largest_divisor(whole_.depth / smaller, larger / smaller) : 1);
  }

  /// A panel that holds the whole depth can grow sideways, and then the other operand is read fewer times.
  void widen(L1Plan& plan) {
    const int64_t room = l1_ - bias_bytes(plan);
    const int64_t a_block = a_bytes(plan, plan.a.depth);
    const int64_t b_block = b_bytes(plan, plan.b.depth);
    const int64_t b_block_with_bias = b_block + (kFractalRows * kFractalRows * base_.columns * operands_.bias_size());

    L1Plan tall = plan;
    tall.a.blocks = largest_divisor(count_.rows, (room - b_block) / a_block);
    tall.b.blocks = largest_divisor(count_.columns, (room - (tall.a.blocks * a_block)) / b_block_with_bias);
    const int64_t b_traffic = whole_.columns * (count_.rows / tall.a.blocks);
    tall.traffic = costs_.wrapped(whole_.rows + b_traffic);

    L1Plan broad = plan;
    broad.b.blocks = largest_divisor(count_.columns, (room - a_block) / b_block_with_bias);
    broad.a.blocks = largest_divisor(count_.rows, (l1_ - (broad.b.blocks * (b_block + bias_bytes(plan)))) / a_block);
    broad.traffic = costs_.wrapped(whole_.columns + (whole_.rows * (count_.columns / broad.b.blocks)));

    const bool all_of_a = plan.a.depth == whole_.depth;
    const bool all_of_b = plan.b.depth == whole_.depth;
    if (!all_of_a && !all_of_b) {
      plan.traffic = costs_.wrapped((whole_.rows * (count_.columns / tall.b.blocks)) + b_traffic);
      return;
    }
    plan = all_of_a && (!all_of_b || tall.traffic < broad.traffic) ? tall : broad;
    if (!all_of_a) plan.a.blocks = 1;
    if (!all_of_b) plan.b.blocks = 1;
  }

  Operands operands_;
  int64_t l1_;
  Extents whole_;
  Extents base_;
  Extents count_;
  int64_t full_depth_;
  int64_t a_cap_;
  int64_t b_cap_;
  Costs& costs_;
};

bool replaces(const L1Plan& newcomer, const L1Plan& holder) {
  if (newcomer.traffic != holder.traffic) return newcomer.traffic < holder.traffic;
  return newcomer.a.blocks + newcomer.b.blocks >= holder.a.blocks + holder.b.blocks;
}

}  // namespace

std::variant<L1Plan, Refusal> choose_l1_plan(const Problem& problem, const Extents& fractals, const BaseBlock& block,
                                             Costs& costs) {
  Planner planner(problem, fractals, block, costs);
  auto choice = planner.streamed();
  auto* holder = std::get_if<L1Plan>(&choice);
  // If smoothing has shortened the depth, no panel holds all of it.
  if (holder == nullptr || planner.full_depth() * fractal_depth(problem.operands.dtype) < problem.extents.depth) {
    return choice;
  }
  for (const auto& plan : {planner.a_resident(), planner.b_resident(), planner.both_resident()}) {
    if (plan && replaces(*plan, *holder)) *holder = *plan;
  }
  return choice;
}

}  // namespace tilecalc::cube
