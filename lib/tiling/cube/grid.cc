#include <algorithm>
#include <cmath>
#include <vector>

#include "lib/tiling/cube/steps.h"

namespace tilecalc::cube::search {
namespace {

constexpr int64_t kWorstCost = std::numeric_limits<int32_t>::max();

int64_t product_of(const Extents& extents) { return extents.rows * extents.columns * extents.depth; }

int64_t divisors_among(int64_t number, int64_t first, int64_t last) {
  int64_t count = 0;
  for (int64_t divisor = first; divisor <= last; ++divisor) count += number % divisor == 0 ? 1 : 0;
  return count;
}

/// The extents that smoothing heads for. Cores that add into one output cannot round its sides.
Extents goals_of(const Request& request, const Extents& fractals) {
  const auto [rows, columns, depth] = fractals;
  if (!request.splits_depth) return {round_extent(rows), round_extent(columns), depth};
  const bool is_rough =
      (depth > 64 && divisors_among(depth, 1, 64) <= 2) || (depth > 128 && divisors_among(depth, 1, 128) <= 4);
  return {rows, columns, is_rough ? round_extent(depth) / 2 : depth};
}

/// One way to divide the product, with the figures by which it competes.
struct Division {
  Extents cores{1, 1, 1};
  int64_t steps = kWorstCost;    // of the cube unit, on one core
  int64_t load = kWorstCost;     // from global memory, on all of them
  bool cuts_rows_short = false;  // in memory, to less than a copy needs to be efficient
  bool has_long_rows = false;    // not just the opposite: rows may be short from the start

  /// Not an ordering, so the sequence of divisions matters.
  bool replaces(const Division& holder, bool has_rows_to_cut) const {
    if (has_rows_to_cut && holder.has_long_rows == cuts_rows_short) return !cuts_rows_short;
    const int64_t used = product_of(cores);
    const int64_t held = product_of(holder.cores);
    if (steps < holder.steps) return true;
    if (used != held) return used > held && steps == holder.steps;
    return load != holder.load ? load < holder.load : cores.depth < holder.cores.depth;
  }
};

class GridSearch {
 public:
  GridSearch(const Request& request, const Extents& fractals, Costs& costs)
      : request_(request),
        l1_(request.budget.l1),
        whole_(fractals),
        goal_(goals_of(request, fractals)),
        costs_(costs) {}

  /// A product that L0 holds whole stays on few cores.
  std::optional<Grid> tiny() {
    constexpr int64_t kSide = 32;
    const int64_t l0_fractals = request_.budget.l0a / kFractalBytes;
    const auto [rows, columns, depth] = whole_;
    if (costs_.wrapped(rows * columns) > std::min(request_.cores, request_.budget.l0c / kOutputFractalBytes) ||
        costs_.wrapped(rows * depth) > l0_fractals || costs_.wrapped(columns * depth) > l0_fractals) {
      return std::nullopt;
    }
    const auto is_ragged = [](int64_t extent) { return extent > kSide && extent % kSide != 0; };
    if (request_.splits_depth && (is_ragged(rows) || is_ragged(columns))) return std::nullopt;
    Extents share{std::min(rows, kSide), std::min(columns, kSide), depth};
    for (int64_t cores = 2; request_.splits_depth && depth > kSide && cores <= request_.cores; ++cores) {
      if (depth % cores != 0) continue;
      share.depth = ceil_div(goal_.depth, cores);
      break;
    }
    return Grid{cores_for(share), share};
  }

  Grid best() {
    const std::optional<Extents> cores = best_division();
    const auto [down, across, deep] = cores.value_or(Extents{1, 1, 1});
    const Extents even{ceil_div(whole_.rows, down), ceil_div(whole_.columns, across), ceil_div(whole_.depth, deep)};
    const Extents smooth{smoothed(even.rows, ceil_div(goal_.rows, down)),
                         smoothed(even.columns, ceil_div(goal_.columns, across)),
                         whole_.depth % deep == 0 ? even.depth : ceil_div(goal_.depth, deep)};
    const Extents share = product_of(cores_for(smooth)) <= request_.cores ? smooth : even;
    return {cores_for(share), share, !cores && request_.b.in_l1()};
  }

 private:
  Extents cores_for(const Extents& share) const { return BaseBlock{share}.count_in(whole_); }

  /// The numbers of cores that are tried along an axis, in ascending order.
  std::vector<int64_t> counts_along(int64_t Extents::* axis, int64_t most, int64_t hint, int64_t other_hint) const {
    std::vector<int64_t> counts;
    for (int64_t count = 1; count <= request_.cores; ++count) {
      const bool divides =
          count <= most && (whole_.*axis % count == 0 || goal_.*axis % count == 0 || request_.cores % count == 0);
      if (divides || count == hint || count == other_hint) counts.push_back(count);
    }
    return counts;
  }

  std::optional<Extents> best_division() {
    const int64_t cores = request_.cores;
    // With this many cores down the rows, a share would be square.
    const float square =
        std::sqrt(static_cast<float>(whole_.rows) / static_cast<float>(whole_.columns) * static_cast<float>(cores));
    const auto square_down = static_cast<int64_t>(std::ceil(square));
    const auto square_across = static_cast<int64_t>(std::ceil(static_cast<float>(cores) / square));
    const auto downs = counts_along(&Extents::rows, whole_.rows, square_down, cores / square_across);
    const auto deeps = counts_along(&Extents::depth, request_.splits_depth ? cores : 1, 0, 0);
    const bool has_rows_to_cut = request_.a.transposed || !request_.b.transposed;
    std::optional<Division> holder;
    for (const int64_t across : counts_along(&Extents::columns, whole_.columns, square_across, cores / square_down)) {
      for (const int64_t down : downs) {
        for (size_t index = 0; index < deeps.size() && down * across * deeps[index] <= cores; ++index) {
          const auto newcomer = division({down, across, deeps[index]});
          if (newcomer && newcomer->replaces(holder.value_or(Division()), has_rows_to_cut)) holder = newcomer;
        }
      }
    }
    return holder ? std::optional(holder->cores) : std::nullopt;
  }

  std::optional<Division> division(const Extents& cores) {
    constexpr int64_t kLongRow = 16;
    Extents share{ceil_div(whole_.rows, cores.rows), ceil_div(whole_.columns, cores.columns),
                  whole_.depth / cores.depth};
    const int64_t strip = costs_.wrapped(share.depth * kFractalBytes);  // one fractal across, and the whole depth
    if (goal_.depth != whole_.depth) share.depth = goal_.depth / cores.depth * 2;
    if (request_.b.in_l1() && !holds_b(share, strip)) return std::nullopt;
    const bool a_is_short = request_.a.transposed && share.rows < kLongRow;
    const bool b_is_short = !request_.b.transposed && share.columns < kLongRow;
    return Division{cores, steps_of(share),
                    costs_.wrapped(load_of(cores, share, strip) * (request_.splits_depth ? share.depth : 1)),
                    (a_is_short && whole_.rows >= kLongRow) || (b_is_short && whole_.columns >= kLongRow),
                    !a_is_short && !b_is_short && product_of(cores) > 1};
  }

  /// A guess at the base block, within the usual sizes of L0.
  static Extents likely_block(const Extents& share, int64_t most_rows, int64_t most_columns) {
    constexpr int64_t kArea = 128;
    const int64_t rows = std::min({share.rows, most_rows, kArea / std::min<int64_t>(share.columns, 16)});
    const int64_t columns = std::min({share.columns, most_columns, kArea / rows});
    return {rows, columns, std::min(64 / std::max(rows, columns), share.depth)};
  }

  int64_t steps_of(const Extents& share) {
    const Extents block = likely_block(share, 64, 64);
    const int64_t area = costs_.wrapped(ceil_div(share.rows, block.rows) * ceil_div(share.columns, block.columns));
    return costs_.wrapped(area * ceil_or_zero(share.depth, block.depth));
  }

  bool holds_b(const Extents& share, int64_t strip) {
    const int64_t unit = ceil_div(request_.column_unit, kFractalRows);
    const Extents block = likely_block(share, 16, 16);
    const int64_t bias = request_.has_bias ? kFractalRows * request_.bias.element_size() : 0;
    const int64_t b_bytes = align_up(share.columns, unit) * ((kBothCopies * strip) + bias);
    return share.columns >= unit && costs_.wrapped(b_bytes + (block.rows * block.depth * kFractalBytes)) <= l1_;
  }

  /// An operand is read once by each core that needs it, and more often the less L1 holds of the other.
  int64_t load_of(const Extents& cores, const Extents& share, int64_t strip) {
    const Extents block = likely_block(share, 16, 16);
    const auto reads = [&](int64_t of_a, int64_t of_b) {
      return costs_.wrapped((whole_.rows * of_a) + (whole_.columns * of_b));
    };
    const int64_t strips = std::min({share.rows + share.columns, share.rows + (kBothCopies * block.columns),
                                     share.columns + (kBothCopies * block.rows)});
    if (strips * strip <= l1_) return reads(cores.columns, cores.rows);

    const auto fits = [&](int64_t whole_strips, int64_t streamed_side) {
      return costs_.wrapped((whole_strips * strip) + (kBothCopies * streamed_side * block.depth * kFractalBytes)) <=
             l1_;
    };
    const bool a_stays = fits(kBothCopies * block.rows, block.columns);
    const bool b_stays = fits(kBothCopies * block.columns, block.rows);
    const int64_t row_blocks = ceil_div(whole_.rows, block.rows);
    const int64_t column_blocks = ceil_div(whole_.columns, block.columns);
    if (!a_stays && !b_stays) return reads(column_blocks, row_blocks);
    if (fits(kBothCopies * (block.rows + block.columns), 0)) {
      const auto panels = [&](int64_t extent, int64_t side, int64_t other_side) {
        const int64_t room = costs_.wrapped(l1_ - (kBothCopies * other_side * strip));
        return ceil_or_zero(extent, side * ceil_or_zero(room, costs_.wrapped(kBothCopies * side * strip)));
      };
      const int64_t a_kept = reads(cores.columns, panels(whole_.rows, block.rows, block.columns));
      return std::min(a_kept, reads(panels(whole_.columns, block.columns, block.rows), cores.rows));
    }
    const int64_t a_kept = a_stays || fits(share.rows, block.columns) ? reads(cores.columns, row_blocks) : kWorstCost;
    // Once it has that cost, CANN takes all that it reads of b for b's size. That fits where it wraps.
    const int64_t b_strips = a_kept < kWorstCost ? costs_.wrapped(whole_.columns * row_blocks) : share.columns;
    return b_stays || fits(b_strips, block.rows) ? std::min(a_kept, reads(column_blocks, cores.rows)) : a_kept;
  }

  const Request& request_;
  int64_t l1_;
  Extents whole_;
  Extents goal_;
  Costs& costs_;
};

}  // namespace

Grid choose_grid(const Request& request, const Extents& fractals, Costs& costs) {
  GridSearch search(request, fractals, costs);
  if (const auto grid = search.tiny()) return *grid;
  return search.best();
}

std::optional<int64_t> aligned_share(int64_t extent, int64_t cores, const Operand& operand) {
  constexpr int64_t kCopyBits = int64_t{256} * 8;
  if (cores == 1) return extent;
  const int64_t share = align_up(ceil_div(extent, cores), kCopyBits / operand.bits());
  return share < ceil_div(extent, cores - 1) ? std::optional(share) : std::nullopt;
}

}  // namespace tilecalc::cube::search
