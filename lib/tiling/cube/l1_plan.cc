#include <algorithm>

#include "lib/tiling/cube/steps.h"

namespace tilecalc::cube::search {
namespace {

/// Draws up the plans that compete for L1: an operand is either resident, or streamed through it a panel at a time.
class Planner {
 public:
  Planner(const Request& request, const Extents& fractals, const BaseBlock& block, Costs& costs)
      : request_(request),
        a_(request.a),
        b_(request.b),
        l1_(request.budget.l1),
        a_granule_(a_granule(request)),
        b_granule_(b_granule(request)),
        bias_size_(request.has_bias ? request.bias.element_size() : 0),
        whole_(fractals),
        base_(block.size),
        count_(block.count_in(fractals)),
        full_depth_(count_.depth * base_.depth),
        a_cap_(depth_cap(block, base_.rows)),
        b_cap_(depth_cap(block, base_.columns)),
        costs_(costs) {}

  int64_t full_depth() const { return full_depth_; }

  std::optional<L1Plan> both_resident() const {
    const L1Plan plan{{full_depth_, count_.rows}, {full_depth_, count_.columns}, a_once() + b_once()};
    return fits(plan) || (a_.in_l1() && b_.in_l1()) ? std::optional(plan) : std::nullopt;
  }

  std::optional<L1Plan> a_resident() {
    L1Plan plan{{full_depth_, count_.rows}, {base_.depth}};
    if (!may_stream(b_) || !fits(plan)) return std::nullopt;
    double_unless_it_spills(plan, &L1Plan::b);
    const int64_t room = l1_ - (a_.in_l1() ? 0 : count_.rows * a_bytes(plan, full_depth_));
    const int64_t layers = align_down((room - bias_bytes(plan) - scale_bytes(plan)) / b_layer(plan), b_granule_);
    plan.b.depth = beside_resident(layers, b_cap_);
    if (plan.b.depth == 0) return std::nullopt;
    if (plan.b.depth < whole_.depth) {
      plan.traffic = costs_.wrapped(a_once() + (count_.rows * whole_.columns));
      return plan;
    }
    const int64_t bias_allowance = request_.has_bias ? kFractalBytes * base_.columns : 0;
    const int64_t blocks = room / (b_bytes(plan, whole_.depth) + bias_allowance);
    if (blocks == 0) return std::nullopt;
    plan.b.blocks = largest_divisor(count_.columns, blocks);
    if (plan.b.blocks * base_.columns == whole_.columns) plan.b.copies = 1;
    plan.traffic = a_once() + b_once();
    return plan;
  }

  std::optional<L1Plan> b_resident() {
    L1Plan plan{{base_.depth}, {full_depth_, count_.columns}};
    if (!may_stream(a_) || !fits(plan)) return std::nullopt;
    double_unless_it_spills(plan, &L1Plan::a);
    const int64_t room = l1_ - (b_.in_l1() ? 0 : count_.columns * b_bytes(plan, full_depth_)) - bias_bytes(plan);
    const int64_t layers = align_down((room - scale_bytes(plan)) / a_layer(plan), a_granule_);
    plan.a.depth = beside_resident(layers, a_cap_);
    if (plan.a.depth == 0) return std::nullopt;
    if (plan.a.depth < whole_.depth) {
      plan.traffic = costs_.wrapped(b_once() + (count_.columns * whole_.rows));
      return plan;
    }
    plan.a.blocks = largest_divisor(count_.rows, room / a_bytes(plan, whole_.depth));
    if (plan.a.blocks == count_.rows) plan.a.copies = 1;
    plan.traffic = a_once() + b_once();
    return plan;
  }

  std::variant<L1Plan, Fault> streamed() {
    L1Plan plan = most_copies(2);
    if (base_.rows != whole_.rows && base_.depth < whole_.depth && spills(with_b_depth(plan, whole_.depth))) {
      plan = most_copies(base_.depth);
    }
    plan.b.depth = base_.depth;
    if (base_.depth != whole_.depth) {
      if (const auto fault = deepen(plan)) return *fault;
      make_depths_divide(plan);
    }
    widen(plan);
    return plan;
  }

 private:
  static int64_t depth_cap(const BaseBlock& block, int64_t side) {
    constexpr int64_t kEnough = 32;  // moves, or fractals, for one copy into L1 to be worth its start
    return std::max(kEnough / block.moves(), ceil_div(kEnough, side * block.size.depth));
  }

  static L1Plan with_b_depth(L1Plan plan, int64_t depth) {
    plan.b.depth = depth;
    return plan;
  }

  /// CANN asks for some UB beside a resident operand, though it uses none.
  bool may_stream(const Operand& operand) const { return !operand.in_l1() && request_.budget.ub > 0; }

  int64_t a_once() const { return a_.in_l1() ? 0 : whole_.rows; }
  int64_t b_once() const { return b_.in_l1() ? 0 : whole_.columns; }

  // The bytes that one base block's share of a panel takes, in all its copies. A layer is one fractal deep.
  int64_t a_layer(const L1Plan& plan) const { return kFractalBytes * base_.rows * plan.a.copies; }
  int64_t b_layer(const L1Plan& plan) const { return kFractalBytes * base_.columns * plan.b.copies; }
  int64_t a_bytes(const L1Plan& plan, int64_t depth) const { return align_up(depth, a_granule_) * a_layer(plan); }
  int64_t b_bytes(const L1Plan& plan, int64_t depth) const { return align_up(depth, b_granule_) * b_layer(plan); }

  // These are for all the columns of b's panel.
  int64_t columns_of(const L1Plan& plan) const { return kFractalRows * base_.columns * plan.b.blocks; }
  int64_t bias_bytes(const L1Plan& plan) const { return columns_of(plan) * bias_size_ * plan.b.copies; }
  int64_t scale_bytes(const L1Plan& plan) const { return request_.scales_columns ? columns_of(plan) * kScaleBytes : 0; }

  /// As CANN reckons it: a type that may be padded counts twice, and a plan with a term beyond 32 bits neither fits nor
  /// spills. A sparse b takes half of its room, and an eighth for its indices.
  int64_t size_of(const L1Plan& plan) const {
    constexpr int64_t kBeyond = int64_t{1} << 31;
    const auto term = [&](const Operand& operand, bool lies_across, int64_t blocks, int64_t bytes) {
      const int64_t factor = operand.wide() || (operand.element == Element::kInt8 && lies_across) ? 2 : 1;
      return factor * blocks * std::min(bytes, kBeyond);
    };
    const int64_t a = term(a_, a_.transposed, plan.a.blocks, a_bytes(plan, plan.a.depth));
    const int64_t b =
        term(b_, !b_.transposed, plan.b.blocks, b_bytes(plan, plan.b.depth) / 8 * (request_.is_sparse ? 5 : 8));
    if (std::max({a, b, bias_bytes(plan)}) >= kBeyond) return 0;
    return (a_.in_l1() ? 0 : a) + (b_.in_l1() ? 0 : b) + (request_.bias.place == Place::kL1 ? 0 : bias_bytes(plan)) +
           scale_bytes(plan);
  }
  bool spills(const L1Plan& plan) const { return size_of(plan) > l1_; }
  bool fits(const L1Plan& plan) const { return size_of(plan) > 0 && !spills(plan); }

  void double_unless_it_spills(L1Plan& plan, Panel L1Plan::* panel) const {
    (plan.*panel).copies = kBothCopies;
    if (spills(plan)) (plan.*panel).copies = 1;
  }

  /// The deepest panel of at most `layers` fractals and `cap` base blocks that divides the blocks evenly.
  int64_t deepest(int64_t layers, int64_t cap = kNoCap) const {
    return base_.depth * largest_divisor(count_.depth, std::min(std::min(layers, whole_.depth) / base_.depth, cap));
  }

  /// A sparse b may seem to fit and leave less than no room. The depth is then negative, and the plan still competes.
  int64_t beside_resident(int64_t layers, int64_t cap) const {
    layers = align_down(std::min(layers, whole_.depth), base_.depth);
    return layers > 0 ? deepest(layers, cap) : layers;
  }

  L1Plan most_copies(int64_t b_depth) const {
    L1Plan plan{{base_.depth, 1, kBothCopies}, {b_depth, 1, kBothCopies}};
    if (spills(plan)) plan.b.copies = 1;
    if (spills(plan)) plan.a.copies = 1;
    return plan;
  }

  /// An operand whose depth runs along its rows in memory gains most from a deep panel, so it is served first. Where
  /// the other may be padded, CANN charges a whole padded block for each of its layers.
  std::optional<Fault> deepen(L1Plan& plan) const {
    const int64_t room = l1_ - bias_bytes(plan) - scale_bytes(plan);
    if (a_.transposed && !b_.transposed) return deepen_together(plan, room);
    const int64_t block = align_up(base_.depth, a_.wide() ? 2 : 1);
    const int64_t across = block * std::max<int64_t>(a_.fractal_depth() / kFractalRows, 1);
    if (!a_.transposed && (!b_.transposed || base_.rows > base_.columns)) {
      int64_t padded_b = b_layer(plan);
      if (b_.wide()) padded_b *= block;
      if (b_.narrow() && !b_.transposed) padded_b *= across;
      plan.a.depth = deepest((room - (base_.depth * padded_b)) / a_layer(plan));
      plan.b.depth = deepest((room - (plan.a.depth * a_layer(plan))) / padded_b, b_cap_);
      return std::nullopt;
    }
    int64_t padded_a = a_layer(plan);
    if (a_.wide() && a_.transposed) padded_a *= block;
    if (a_.bits() == 8) padded_a *= a_.transposed ? across : block;
    plan.b.depth = deepest((room - (base_.depth * padded_a)) / b_layer(plan));
    if (a_.bits() == 4 && !a_.transposed) padded_a *= block;
    plan.a.depth = deepest((room - (plan.b.depth * b_layer(plan))) / padded_a, a_cap_);
    return std::nullopt;
  }

  std::optional<Fault> deepen_together(L1Plan& plan, int64_t room) const {
    if (fits(with_b_depth(plan, whole_.depth))) {
      plan.b.depth = whole_.depth;
      const int64_t layers = (room - b_bytes(plan, whole_.depth)) / a_layer(plan);
      plan.a.depth = deepest(align_down(layers, a_granule_), a_cap_);
      return std::nullopt;
    }
    const int64_t layer = a_layer(plan) + b_layer(plan);
    int64_t layers = std::min(align_down(room / layer, base_.depth), whole_.depth);
    if (a_.wide() && layers > 0 && align_up(layers, 2) * layer > room) --layers;
    if (layers < base_.depth) {
      return Fault{
          "CANN crashes, dividing by zero: it shares {} bytes of L1 between a and b, and one base block of each takes "
          "{}",
          {room, align_up(base_.depth, a_granule_) * layer},
          Fault::Kind::kCrash};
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
    const int64_t bias_size = bias_size_ == 0 || bias_size_ == 4 ? bias_size_ : 2;
    const int64_t bias = columns_of(plan) * bias_size * plan.b.copies;
    const int64_t room = l1_ - scale_bytes(plan);
    const int64_t a_block = a_bytes(plan, plan.a.depth);
    const int64_t b_block = b_bytes(plan, plan.b.depth);
    const int64_t b_block_with_bias = b_block + (kFractalRows * columns_of(plan) * bias_size);

    L1Plan tall = plan;
    tall.a.blocks = largest_divisor(count_.rows, (room - bias - b_block) / a_block);
    tall.b.blocks = largest_divisor(count_.columns, (room - bias - (tall.a.blocks * a_block)) / b_block_with_bias);
    const int64_t b_traffic = whole_.columns * (count_.rows / tall.a.blocks);
    tall.traffic = costs_.wrapped(whole_.rows + b_traffic);

    L1Plan broad = plan;
    broad.b.blocks = largest_divisor(count_.columns, (room - bias - a_block) / b_block_with_bias);
    broad.traffic = costs_.wrapped(whole_.columns + (whole_.rows * (count_.columns / broad.b.blocks)));

    const bool all_of_a = plan.a.depth >= whole_.depth;
    const bool all_of_b = plan.b.depth >= whole_.depth;
    if (all_of_a && all_of_b && tall.traffic >= broad.traffic) {
      const int64_t b_panel = broad.b.blocks * (b_bytes(plan, whole_.depth) + bias);
      broad.a.blocks = largest_divisor(count_.rows, (room - b_panel) / a_block);
      plan = broad;
    } else if (all_of_a) {
      plan = tall;
      if (!all_of_b) plan.b.blocks = 1;
    } else if (all_of_b) {
      plan = broad;
    } else {
      plan.traffic = costs_.wrapped((whole_.rows * (count_.columns / tall.b.blocks)) + b_traffic);
    }
  }

  const Request& request_;
  const Operand& a_;
  const Operand& b_;
  int64_t l1_;
  int64_t a_granule_;
  int64_t b_granule_;
  int64_t bias_size_;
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

std::variant<L1Plan, Fault> choose_l1_plan(const Request& request, const Grid& grid, const BaseBlock& block,
                                           Costs& costs) {
  Planner planner(request, grid.share, block, costs);
  L1Plan holder{{0, 0, 0}, {0, 0, 0}, kNoCap};
  if (!request.a.in_l1() && !request.b.in_l1()) {
    const auto streamed = planner.streamed();
    if (const auto* fault = std::get_if<Fault>(&streamed)) return *fault;
    holder = *std::get_if<L1Plan>(&streamed);
  }
  // If smoothing has shortened the depth, no panel holds all of it. CANN sees that only where both operands are ND.
  if (request.a.arrangement == Arrangement::kNd && request.b.arrangement == Arrangement::kNd &&
      grid.cores.depth * planner.full_depth() * request.a.fractal_depth() < depth_of_all_cores(request)) {
    return holder;
  }
  for (const auto& plan : {planner.a_resident(), planner.b_resident(), planner.both_resident()}) {
    if (plan && replaces(*plan, holder)) holder = *plan;
  }
  return holder;
}

}  // namespace tilecalc::cube::search
