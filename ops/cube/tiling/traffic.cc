#include "ops/cube/tiling/traffic.h"

#include <algorithm>

#include "lib/base/numbers.h"

namespace tilecalc::cube {
namespace {

/// An operand: its side of the output in base blocks, and its slots in L1.
struct Side {
  std::string_view name;
  int64_t extent;
  int64_t base;
  int64_t slots;
  int64_t step;  // blocks of a group, if this side goes in groups

  int64_t blocks() const { return ceil_div(extent, base); }
};

/// One side goes in groups of blocks, and the whole of the other passes each group.
struct Walk {
  Side grouped;
  Side passing;
  Split depth;

  explicit Walk(const CubeTiling& tiling)
      : grouped{"b", tiling.singleCoreN, tiling.baseN, tiling.depthB1, tiling.stepN},
        passing{"a", tiling.singleCoreM, tiling.baseM, tiling.depthA1, tiling.stepM},
        depth(Split::by_size(tiling.singleCoreK, tiling.baseK)) {
    if (tiling.iterateOrder != 0) std::swap(grouped, passing);
  }

  /// The other slots are for blocks that stream, and are loaded at each use.
  int64_t kept_slots(const Side& side) const {
    if (side.slots < depth.outer * side.step) return std::max<int64_t>(side.slots - kDoubleBuffer, 0);
    return depth.outer == 1 && side.slots == kDoubleBuffer ? 0 : side.slots;
  }

  int64_t depth_of(int64_t blocks) const { return blocks < depth.outer ? blocks * depth.inner : depth.extent(); }
  Split groups() const { return Split::by_size(grouped.extent, grouped.base * grouped.step); }

  int64_t grouped_loads() const {
    const int64_t slots = kept_slots(grouped);
    const int64_t whole_width = slots / depth.outer * grouped.base;
    const auto kept_of = [&](int64_t width) {
      return (std::min(width, whole_width) * depth.extent()) +
             (std::clamp<int64_t>(width - whole_width, 0, grouped.base) * depth_of(slots % depth.outer));
    };
    const int64_t kept = ((groups().outer - 1) * kept_of(groups().inner)) + kept_of(groups().tail);
    return saturating_add(kept, saturating_multiply((grouped.extent * depth.extent()) - kept, passing.blocks()));
  }

  int64_t passing_loads() const {
    const int64_t kept = depth_of(kept_slots(passing));
    return saturating_multiply(passing.extent, (kept * groups().outer) + ((depth.extent() - kept) * grouped.blocks()));
  }
};

}  // namespace

Loads loads_of(const CubeTiling& tiling) {
  const Walk walk(tiling);
  Loads loads{.a = walk.passing_loads(),
              .b = walk.grouped_loads(),
              .bias = tiling.isBias != 0 ? tiling.singleCoreN * ceil_div(tiling.singleCoreM, tiling.baseM) : 0};
  if (tiling.iterateOrder != 0) std::swap(loads.a, loads.b);
  return loads;
}

std::vector<std::string> schedule_remarks(const CubeTiling& tiling) {
  const Walk walk(tiling);
  const auto kept = [&](const Side& side, int64_t wanted) {
    return fmt::format("{} of {}", std::min(walk.kept_slots(side), wanted), count_of(wanted, "block"));
  };
  const int64_t group = std::min(walk.grouped.step, walk.grouped.blocks());
  return {fmt::format("each tile sums K = {} in {} of {}", tiling.singleCoreK, count_of(walk.depth.outer, "step"),
                      tiling.baseK),
          fmt::format("{} goes in {}, and L1 keeps {} while all of {} passes", walk.grouped.name,
                      count_of(walk.groups().outer, "group"), kept(walk.grouped, group * walk.depth.outer),
                      walk.passing.name),
          fmt::format("of {}, L1 keeps {} from one tile of a group to the next", walk.passing.name,
                      kept(walk.passing, walk.depth.outer))};
}

}  // namespace tilecalc::cube
