#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <variant>

#include "lib/base/range.h"
#include "lib/tiling/cube/search.h"

// The steps of the search. Their extents count fractals, unless they say otherwise.
namespace tilecalc::cube::search {

inline constexpr int64_t kNoCap = std::numeric_limits<int64_t>::max();
inline constexpr int64_t kBothCopies = 2;
inline constexpr int64_t kScaleBytes = 8;  // of a column's factor, where a tensor dequantises the output

/// Unlike `ceil_div`, this takes numbers that have wrapped, and gives 0 for a divisor of 0.
constexpr int64_t ceil_or_zero(int64_t dividend, int64_t divisor) {
  return divisor == 0 ? 0 : (dividend + divisor - 1) / divisor;
}

/// The largest divisor of `number` that is at most `most`; 1 if `most` is below 1.
int64_t largest_divisor(int64_t number, int64_t most);

/// The power of two that smoothing heads for. Short extents stay, and long ones shrink.
int64_t round_extent(int64_t extent);

/// The first extent on the way from `extent` to `goal` that has useful divisors. It only guides the search.
int64_t smoothed(int64_t extent, int64_t goal);

/// CANN compares costs in 32 bits.
class Costs {
 public:
  int64_t wrapped(int64_t cost) {
    const auto narrow = static_cast<int32_t>(cost);
    if (narrow != cost && first_wrapped_ == 0) first_wrapped_ = cost;
    return narrow;
  }
  int64_t first_wrapped() const { return first_wrapped_; }

 private:
  int64_t first_wrapped_ = 0;
};

/// The elements that are to be tiled: one core's share if that is given, and otherwise those of all the cores.
Extents whole_of(const Request& request);
int64_t depth_of_all_cores(const Request& request);

/// These chips hold the bias in L1 and then in a small table.
inline bool budgets_bias(const Request& request) {
  return request.has_bias && (request.chip == Chip::k910B || request.chip == Chip::k310B);
}

/// The bytes of L1 that a column's bias takes, where CANN counts them.
inline int64_t budgeted_bias_size(const Request& request) {
  return budgets_bias(request) && request.bias.place != Place::kL1 ? request.bias.element_size() : 0;
}

/// A float32 operand that is transposed on its way into L0 moves in pairs of fractals.
inline int64_t a_granule(const Request& request) {
  return (request.a.wide() || request.b.wide()) && request.a.transposed ? 2 : 1;
}
inline int64_t b_granule(const Request& request) {
  return (request.a.wide() || request.b.wide()) && (request.a.transposed || !request.b.transposed) ? 2 : 1;
}

/// How the cores divide the product.
struct Grid {
  Extents cores;              // along each axis
  Extents share;              // of one core, smoothed
  bool overflows_l1 = false;  // b is in L1, and no share of it fits there
};

Grid choose_grid(const Request& request, const Extents& fractals, Costs& costs);

/// The elements of one of `cores` shares, in whole copies of 256 bytes. Gives nothing if a core would then be idle.
std::optional<int64_t> aligned_share(int64_t extent, int64_t cores, const Operand& operand);

/// What the cube unit multiplies at once, from L0A and L0B into L0C.
struct BaseBlock {
  Extents size;
  int64_t a_copies = kBothCopies;
  int64_t b_copies = kBothCopies;

  /// The copy instructions that bring one from L1.
  int64_t moves() const { return (size.columns > 1 ? size.depth : 1) + (size.depth > 1 ? size.rows : 1); }

  /// How many cover each extent.
  Extents count_in(const Extents& whole) const {
    return {ceil_div(whole.rows, size.rows), ceil_div(whole.columns, size.columns), ceil_div(whole.depth, size.depth)};
  }
};

std::optional<BaseBlock> choose_base_block(const Request& request, const Extents& fractals, Costs& costs);

/// What L1 holds of one operand: `copies` of a panel `depth` fractals deep and `blocks` base blocks across.
struct Panel {
  int64_t depth;
  int64_t blocks = 1;
  int64_t copies = 1;
};

struct L1Plan {
  Panel a;
  Panel b;
  int64_t traffic = 0;  // from global memory, in fractals for each fractal of depth
};

/// An operand that lies in L1 must be resident. If it cannot be, the panels are empty.
std::variant<L1Plan, Fault> choose_l1_plan(const Request& request, const Grid& grid, const BaseBlock& block,
                                           Costs& costs);

/// All that the fields follow from.
struct Choice {
  Extents cores;
  BaseBlock block;
  L1Plan plan;
  bool aligns_shares = false;
};

/// Without `SetShape`, most products on many cores get a stock base block, and nothing is searched but the grid.
std::optional<Choice> stock_choice(const Request& request);

/// Makes the fields, which it does not check against the budget.
std::variant<Fields, Fault> fields_of(const Request& request, const Extents& fractals, Choice choice, Costs& costs);

/// The older chips rearrange matrices in UB. This sets `transLength` and `shareUbSize`.
void add_ub_sizes(const Request& request, Fields& fields);

}  // namespace tilecalc::cube::search
