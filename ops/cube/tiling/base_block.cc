#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "ops/cube/tiling/search.h"

namespace tilecalc::cube {
namespace {

constexpr int64_t kLongestSide = 64;

/// The sizes that are tried along one axis, largest first: divisors of the extent, and of a power of two below it.
class Sizes {
 public:
  /// Two of each: the first divisor above `pivot` if one is within its limit, and then the nearest below.
  Sizes(int64_t extent, int64_t pivot, int64_t limit, int64_t limit_of_power) {
    constexpr int64_t kLargestPower = 4096;
    add_near(extent, pivot, limit);
    add_near(static_cast<int64_t>(std::bit_floor<uint64_t>(std::min(extent, kLargestPower))), pivot, limit_of_power);
    std::ranges::sort(sizes_, std::greater());
  }

  const int64_t* begin() const { return sizes_.data(); }
  const int64_t* end() const { return begin() + count_; }

 private:
  void add(int64_t size) {
    if (std::ranges::count(sizes_, size) == 0) sizes_.at(count_++) = size;
  }

  void add_near(int64_t number, int64_t pivot, int64_t limit) {
    int wanted = 2;
    for (int64_t size = pivot + 1; size <= limit && wanted == 2; ++size) {
      if (number % size != 0) continue;
      add(size);
      --wanted;
    }
    for (int64_t most = pivot; most >= 1 && wanted > 0; --wanted) {
      const int64_t size = largest_divisor(number, most);
      add(size);
      most = size - 1;
    }
  }

  std::array<int64_t, 4> sizes_{};
  size_t count_ = 0;
};

struct Candidate {
  BaseBlock block;
  bool busy;  // computing outlasts loading
  int64_t load;
  int64_t work;
  float score;

  /// Not an ordering, so the sequence of candidates matters.
  bool replaces(const Candidate& holder) const {
    if (busy != holder.busy) return busy;
    if (load != holder.load) return load < holder.load;
    if (work != holder.work) return work > holder.work && score >= holder.score;
    return block.moves < holder.block.moves;
  }
};

/// The rows or the columns of the output.
struct Axis {
  int64_t Extents::* extent;
  int64_t capacity;  // the fractals of its operand that fit L1 and half of L0
  int64_t cap;       // the longest side that the bias table allows
};

class Search {
 public:
  Search(const Problem& problem, const Extents& fractals, Costs& costs)
      : problem_(problem), memories_(problem.memories), fractals_(fractals), costs_(costs) {}

  std::optional<BaseBlock> best(const Axis& leading, const Axis& following) {
    constexpr int64_t kPivot = 11;
    const int64_t accumulators = memories_.l0c / kOutputFractalBytes;
    const int64_t lead_limit = std::min(kLongestSide, leading.cap);
    Extents size{};
    for (const int64_t lead : Sizes(fractals_.*leading.extent, kPivot, lead_limit, lead_limit)) {
      size.*leading.extent = lead;
      const int64_t follow_limit = std::min({accumulators / lead, following.capacity, following.cap});
      for (const int64_t follow : Sizes(fractals_.*following.extent, follow_limit, follow_limit, follow_limit)) {
        size.*following.extent = follow;
        if (follow <= leading.capacity) {
          try_depths(size, std::min(leading.capacity / lead, following.capacity / follow));
        }
      }
    }
    return holder_ ? std::optional(holder_->block) : std::nullopt;
  }

 private:
  static constexpr int64_t kOutputFractalBytes = kFractalRows * kFractalRows * kAccumulatorBytes;

  void try_depths(Extents size, int64_t limit) {
    for (const int64_t depth : Sizes(fractals_.depth, limit, limit, kLongestSide)) {
      size.depth = depth;
      if (depth > limit || !admissible(size)) continue;
      const Candidate newcomer = candidate(size);
      if (!holder_ || newcomer.replaces(*holder_)) holder_ = newcomer;
    }
  }

  bool admissible(const Extents& size) const {
    const Operands& operands = problem_.operands;
    const int64_t l1_bytes = (kFractalBytes * size.depth * (size.rows + size.columns)) +
                             (kFractalRows * size.columns * problem_.budgeted_bias_size());
    const int64_t least_columns = fractal_depth(operands.dtype);
    return kDoubleBuffer * kFractalBytes * size.rows * align_up(size.depth, operands.a_granule()) <= memories_.l0a &&
           kDoubleBuffer * kFractalBytes * size.columns * align_up(size.depth, operands.b_granule()) <= memories_.l0b &&
           l1_bytes <= memories_.l1 && (size.columns >= least_columns || fractals_.columns < least_columns);
  }

  int64_t load_of(const Extents& size, const Extents& count) {
    const auto [rows, columns, depth] = fractals_;
    if (kFractalBytes * costs_.wrapped(rows * depth) <= memories_.l0a ||
        kFractalBytes * costs_.wrapped(columns * depth) <= memories_.l0b) {
      return rows + columns;
    }
    if (size.depth != depth) return costs_.wrapped((count.rows * columns) + (count.columns * rows));
    const int64_t b_kept = costs_.wrapped(columns + (count.columns * rows));
    return std::min(b_kept, costs_.wrapped(rows + (count.rows * columns)));
  }

  Candidate candidate(const Extents& size) {
    const Extents count{.rows = ceil_div(fractals_.rows, size.rows),
                        .columns = ceil_div(fractals_.columns, size.columns),
                        .depth = ceil_div(fractals_.depth, size.depth)};
    const int64_t area = size.rows * size.columns;
    const double l0c_use = static_cast<double>(kOutputFractalBytes * area) / static_cast<double>(memories_.l0c);
    const int64_t moves = (size.columns > 1 ? size.depth : 1) + (size.depth > 1 ? size.rows : 1);
    return {.block = {.size = size, .count = count, .moves = moves},
            .busy = area > (2 * size.rows) + (4 * size.columns),
            .load = load_of(size, count),
            .work = area * size.depth,
            .score = static_cast<float>(area * size.depth) * static_cast<float>(l0c_use)};
  }

  const Problem& problem_;
  const Memories& memories_;
  Extents fractals_;
  Costs& costs_;
  std::optional<Candidate> holder_;
};

}  // namespace

std::optional<BaseBlock> choose_base_block(const Problem& problem, const Extents& fractals, Costs& costs) {
  const Memories& memories = problem.memories;
  const auto capacity = [&](int64_t l0) { return std::min(memories.l1, l0 / kDoubleBuffer) / kFractalBytes; };
  const int64_t bias_cap = memories.soc == Soc::kAscend950 ? 64 : 16;
  const Axis rows{.extent = &Extents::rows, .capacity = capacity(memories.l0a), .cap = kNoCap};
  const Axis columns{.extent = &Extents::columns,
                     .capacity = capacity(memories.l0b),
                     .cap = problem.operands.options.bias ? bias_cap : kNoCap};
  Search search(problem, fractals, costs);
  if (const auto block = search.best(columns, rows)) return block;
  return search.best(rows, columns);
}

}  // namespace tilecalc::cube
