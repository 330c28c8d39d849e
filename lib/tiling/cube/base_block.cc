#include <algorithm>
#include <array>
#include <utility>

#include "lib/tiling/cube/steps.h"

namespace tilecalc::cube::search {
namespace {

constexpr int64_t kLongestSide = 64;

/// The sizes that are tried along one axis, largest first: divisors of the extent, and of a power of two below it.
class Sizes {
 public:
  explicit Sizes(int64_t only) { add(only); }

  /// Two of each: the first divisor above `pivot` if one is within its limit, and then the nearest below.
  Sizes(int64_t extent, int64_t unit, int64_t pivot, int64_t limit, int64_t limit_of_power) : unit_(unit) {
    int64_t power = 4096;
    while (power > extent) power /= 2;
    add_near(extent, pivot, limit);
    add_near(power, pivot, limit_of_power);
  }

  const int64_t* begin() const { return sizes_.data(); }
  const int64_t* end() const { return begin() + count_; }

 private:
  void add(int64_t size) {
    if (unit_ > 1) size = align_up(size, unit_);
    if (std::find(begin(), end(), size) != end()) return;
    for (size_t index = 0; index < count_; ++index) {
      if (sizes_[index] < size) std::swap(sizes_[index], size);
    }
    sizes_.at(count_++) = size;
  }

  void add_near(int64_t number, int64_t pivot, int64_t limit) {
    if (number == 1) return add(1);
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

  int64_t unit_ = 1;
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
    return block.moves() < holder.block.moves();
  }
};

/// The rows or the columns of the output.
struct Axis {
  int64_t Extents::* side;
  int64_t extent;
  int64_t fixed;     // in elements, or `kUnset`
  int64_t copies;    // of a block in L0
  int64_t capacity;  // the fractals of its operand that fit L1, and its part of L0
  int64_t unit = 1;
  int64_t cap = kNoCap;  // the longest side that the bias table allows

  static Axis of(int64_t Extents::* side, const Request& request, const Extents& fractals, const Operand& operand,
                 int64_t l0) {
    const int64_t fixed = request.base.*side;
    const int64_t copies = fixed != kUnset && fixed * kFractalRowBytes > l0 / kBothCopies ? 1 : kBothCopies;
    const int64_t capacity = operand.in_l1() ? kLongestSide : std::min(request.budget.l1, l0 / copies) / kFractalBytes;
    return {side, fractals.*side, fixed, copies, capacity};
  }

  Sizes sizes(int64_t pivot, int64_t limit) const {
    if (fixed != kUnset) return Sizes(ceil_div(fixed, kFractalRows));
    return {extent, unit, std::min(pivot, cap), std::min(limit, cap), std::min(limit, cap)};
  }
};

class BlockSearch {
 public:
  BlockSearch(const Request& request, const Extents& fractals, Costs& costs)
      : request_(request),
        a_(request.a),
        b_(request.b),
        budget_(request.budget),
        fractals_(fractals),
        costs_(costs),
        needs_even_depth_((a_.wide() && a_.arrangement == Arrangement::kNz && a_.transposed) ||
                          (b_.wide() && b_.arrangement == Arrangement::kNz && !b_.transposed)) {}

  std::optional<BaseBlock> best(const Axis& leading, const Axis& following) {
    constexpr int64_t kPivot = 11;
    const int64_t accumulators = budget_.l0c / kOutputFractalBytes;
    Extents size{};
    for (const int64_t lead : leading.sizes(kPivot, kLongestSide)) {
      if (lead > leading.extent) continue;
      size.*leading.side = lead;
      const int64_t limit = std::min(accumulators / lead, following.capacity);
      for (const int64_t follow : following.sizes(limit, limit)) {
        size.*following.side = follow;
        if (follow <= std::min({limit, following.extent, leading.capacity})) {
          try_depths(size, std::min(leading.capacity / lead, following.capacity / follow));
        }
      }
    }
    return holder_ ? std::optional(holder_->block) : std::nullopt;
  }

 private:
  void try_depths(Extents size, int64_t limit) {
    for (const int64_t depth : Sizes(fractals_.depth, 1, limit, limit, kLongestSide)) {
      size.depth = needs_even_depth_ && depth == 1 ? 2 : depth;
      if (depth > limit || !admissible(size)) continue;
      const Candidate newcomer = candidate(size);
      if (!holder_ || newcomer.replaces(*holder_)) holder_ = newcomer;
    }
  }

  /// A block that is transposed on its way into L0 is padded: float32 in depth, and a narrow type sideways.
  bool fits_l0_padded(const Extents& size) const {
    const auto fit = [&](int64_t of_a, int64_t of_b) {
      return kBothCopies * kFractalBytes * of_a <= budget_.l0a && kBothCopies * kFractalBytes * of_b <= budget_.l0b;
    };
    if (a_.wide()) {
      return fit(size.rows * align_up(size.depth, a_granule(request_)),
                 size.columns * align_up(size.depth, b_granule(request_)));
    }
    return !a_.narrow() || fit(size.depth * align_up(size.rows, a_.transposed ? 2 : 1),
                               size.depth * align_up(size.columns, b_.transposed ? 1 : 2));
  }

  bool admissible(const Extents& size) const {
    const int64_t sides = (a_.in_l1() ? 0 : size.rows) + (b_.in_l1() ? 0 : size.columns);
    const int64_t column_bytes = budgeted_bias_size(request_) + (request_.scales_columns ? kScaleBytes : 0);
    const int64_t l1_bytes = (kFractalBytes * size.depth * sides) + (kFractalRows * size.columns * column_bytes);
    const int64_t least_columns = a_.wide() || b_.wide() ? 8 : 16;
    const bool is_broad_enough =
        size.columns >= least_columns || fractals_.columns < least_columns || request_.base.columns != kUnset;
    return is_broad_enough && l1_bytes <= budget_.l1 && fits_l0_padded(size) &&
           (!needs_even_depth_ || size.depth % 2 == 0) && (!request_.has_bias || size.columns <= kLongestSide);
  }

  int64_t load_of(const BaseBlock& block) {
    const auto [rows, columns, depth] = fractals_;
    if (kFractalBytes * costs_.wrapped(rows * depth) <= budget_.l0a ||
        kFractalBytes * costs_.wrapped(columns * depth) <= budget_.l0b) {
      return rows + columns;
    }
    const Extents count = block.count_in(fractals_);
    if (count.depth > 1) return costs_.wrapped((count.rows * columns) + (count.columns * rows));
    const int64_t b_kept = costs_.wrapped(columns + (count.columns * rows));
    return std::min(b_kept, costs_.wrapped(rows + (count.rows * columns)));
  }

  Candidate candidate(const Extents& size) {
    const BaseBlock block{size};
    const int64_t area = size.rows * size.columns;
    const bool busy = area > (2 * size.rows) + (4 * size.columns);
    const int64_t work = area * size.depth;
    const double l0c_use = static_cast<double>(kOutputFractalBytes * area) / static_cast<double>(budget_.l0c);
    return {block, busy, load_of(block), work, static_cast<float>(work) * static_cast<float>(l0c_use)};
  }

  const Request& request_;
  const Operand& a_;
  const Operand& b_;
  const Budget& budget_;
  Extents fractals_;
  Costs& costs_;
  bool needs_even_depth_;
  std::optional<Candidate> holder_;
};

}  // namespace

std::optional<BaseBlock> choose_base_block(const Request& request, const Extents& fractals, Costs& costs) {
  const Axis rows = Axis::of(&Extents::rows, request, fractals, request.a, request.budget.l0a);
  Axis columns = Axis::of(&Extents::columns, request, fractals, request.b, request.budget.l0b);
  columns.unit = request.b.narrow() ? 2 : 1;
  columns.extent = align_up(columns.extent, columns.unit);
  if (request.has_bias) {
    columns.cap = budgets_bias(request) ? request.budget.bias_table / (kFractalRows * kAccumulatorBytes) : kLongestSide;
  }
  BlockSearch search(request, fractals, costs);
  std::optional<BaseBlock> block = search.best(columns, rows);
  if (!block) block = search.best(rows, columns);
  if (!block) return std::nullopt;
  return BaseBlock{block->size, rows.copies, columns.copies};
}

}  // namespace tilecalc::cube::search
