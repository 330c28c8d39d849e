#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <variant>

#include "ops/built_in.h"
#include "ops/cube/problem.h"

// The two steps of the search. Their extents count fractals, not elements.
namespace tilecalc::cube {

/// The largest divisor of `number` that is at most `most`; 1 if `most` is below 1.
int64_t largest_divisor(int64_t number, int64_t most);

/// A nearby extent, in fractals, that has useful divisors. A long extent can shrink, so this only guides the search.
int64_t smoothed(int64_t extent);

inline constexpr int64_t kNoCap = std::numeric_limits<int64_t>::max();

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

/// What the cube unit multiplies at once, from L0A and L0B into L0C.
struct BaseBlock {
  Extents size;
  Extents count;  // how many cover each extent
  int64_t moves;  // the copy instructions that bring one from L1
};

std::optional<BaseBlock> choose_base_block(const Problem& problem, const Extents& fractals, Costs& costs);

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

std::variant<L1Plan, Refusal> choose_l1_plan(const Problem& problem, const Extents& fractals, const BaseBlock& block,
                                             Costs& costs);

}  // namespace tilecalc::cube
