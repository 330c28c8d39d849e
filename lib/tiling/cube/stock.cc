#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "lib/tiling/cube/steps.h"

// The extents of this file count elements, and its costs are float32, in CANN's order of operations.
namespace tilecalc::cube::search {
namespace {

constexpr float real(int64_t number) { return static_cast<float>(number); }

/// A grid of cores, and what one of them does in one step of depth.
struct Estimate {
  Extents cores;
  Extents block;
  float cycles = 0;
  float bytes = 0;
  float sharing = 0;  // how much of what it loads other cores load too

  float intensity() const { return bytes > 0 ? cycles / bytes : 0; }
  bool takes_as_long_as(const Estimate& other) const { return std::fabs(cycles - other.cycles) < 0.01F * other.cycles; }
};

/// How much dearer than usual a byte is: of a, of b, and of both.
struct Penalties {
  float a = 1;
  float b = 1;
  float both = 1;
};

Estimate estimate(const Request& request, const Extents& cores, const Extents& share, const Extents& block,
                  const Penalties& penalties) {
  Estimate result{cores, block};
  const auto pieces = [](int64_t extent, int64_t size) {
    return std::array{std::pair(size, extent / size), std::pair(extent % size, int64_t{extent % size > 0 ? 1 : 0})};
  };
  const auto bytes = [&](float penalty, int64_t side, const Operand& operand) {
    return penalty * real(side) * real(block.depth) * real(operand.bits()) / 8;
  };
  const float per_cycle = real(kFractalRows * kFractalRows * request.a.fractal_depth());
  for (const auto& [rows, down] : pieces(share.rows, block.rows)) {
    for (const auto& [columns, across] : pieces(share.columns, block.columns)) {
      result.cycles += real(rows * columns * block.depth) / per_cycle * real(down * across);
      result.bytes += penalties.both * (bytes(penalties.a, rows, request.a) + bytes(penalties.b, columns, request.b)) *
                      real(down * across);
    }
  }
  const int64_t all = request.cores;
  result.sharing = real(((all - cores.rows) * block.rows) + ((all - cores.columns) * block.columns)) /
                   real((block.rows + block.columns) * all);
  return result;
}

/// CANN sorts by a relation that is no ordering, so only the same sort finds the same winner. It may then step beyond
/// either end, where a null stops it.
Estimate first_after_sorting(const std::vector<Estimate>& estimates,
                             bool (*is_better)(const Estimate&, const Estimate&)) {
  std::vector<const Estimate*> order(estimates.size() + 2);
  for (size_t index = 0; index < estimates.size(); ++index) order[index + 1] = &estimates[index];
  std::sort(order.begin() + 1, order.end() - 1, [=](const Estimate* left, const Estimate* right) {
    return left != nullptr && right != nullptr && is_better(*left, *right);
  });
  return *order[1];
}

/// One side of a core's share.
struct ShareSide {
  int64_t extent;
  bool is_ragged;  // it was to be aligned, and could not be

  static ShareSide of(int64_t whole, int64_t cores, const Operand& operand, bool wants_alignment) {
    const auto aligned = wants_alignment ? aligned_share(whole, cores, operand) : std::nullopt;
    return {aligned.value_or(ceil_div(whole, cores)), wants_alignment && !aligned};
  }
};

Estimate for_large_product(const Request& request, const Extents& block) {
  const Extents& whole = request.original;
  const auto is_aligned = [](int64_t extent, const Operand& operand) { return extent * operand.bits() % 2048 == 0; };
  std::vector<Estimate> estimates;
  for (int64_t down = 1; down <= request.cores; ++down) {
    if (request.cores % down != 0) continue;
    const int64_t across = request.cores / down;
    const auto rows =
        ShareSide::of(whole.rows, down, request.a, request.a.transposed && is_aligned(whole.rows, request.a));
    const auto columns =
        ShareSide::of(whole.columns, across, request.b, !request.b.transposed && is_aligned(whole.columns, request.b));
    const Penalties penalties{1, 1, rows.is_ragged || columns.is_ragged ? 2.0F : 1.0F};
    estimates.push_back(estimate(request, {down, across, 1}, {rows.extent, columns.extent, 0}, block, penalties));
  }
  return first_after_sorting(estimates, [](const Estimate& left, const Estimate& right) {
    if (std::fabs(left.intensity() - right.intensity()) > 1e-4F) return left.intensity() > right.intensity();
    return left.takes_as_long_as(right) ? left.sharing > right.sharing : left.cycles < right.cycles;
  });
}

/// The lengths of row that copy well, each with its penalty.
constexpr std::array<std::pair<int64_t, float>, 7> kGoodRows = {
    {{128, 2.0F}, {192, 2.7F}, {256, 1.0F}, {320, 2.0F}, {384, 1.5F}, {448, 1.7F}, {512, 1.0F}}};

bool has_good_rows(int64_t extent) {
  return std::any_of(kGoodRows.begin(), kGoodRows.end(), [=](const auto& row) { return extent % row.first == 0; });
}

float penalty_of(const ShareSide& side) {
  if (!side.is_ragged) return 1;
  for (const auto& [length, penalty] : kGoodRows) {
    if (length == side.extent) return penalty;
  }
  return 4;
}

Extents block_within(int64_t rows, int64_t columns, int64_t depth) {
  rows = std::min<int64_t>(align_up(rows, kFractalRows), 128);
  return {rows, std::min<int64_t>(align_up(columns, kFractalRows), depth <= 32 && rows <= 64 ? 384 : 256), depth};
}

Estimate for_small_product(const Request& request, int64_t stock_depth) {
  constexpr int64_t kCoresAtFullSpeed = 20;
  const Extents& whole = request.original;
  const int64_t all = request.cores;
  const int64_t depth = std::min(stock_depth, align_up(whole.depth, 32));
  if (whole.rows <= 128 && whole.columns >= 128 * all) {
    return {{1, all, 1}, block_within(whole.rows, whole.columns / all, depth)};
  }
  if (whole.columns <= 256 && whole.rows >= 128 * all) {
    return {{all, 1, 1}, block_within(whole.rows / all, whole.columns, depth)};
  }
  std::vector<Estimate> estimates;
  for (int64_t used = all; used >= 1; --used) {
    for (int64_t down = 1; down <= used; ++down) {
      if (used % down != 0) continue;
      const auto rows = ShareSide::of(whole.rows, down, request.a, request.a.transposed && has_good_rows(whole.rows));
      const auto columns =
          ShareSide::of(whole.columns, used / down, request.b, !request.b.transposed && has_good_rows(whole.columns));
      const bool is_crowded = std::max(rows.extent, columns.extent) < 32 && used > kCoresAtFullSpeed;
      const float crowding = is_crowded ? real(used) / real(kCoresAtFullSpeed) : 1;
      estimates.push_back(estimate(request, {down, used / down, 1}, {rows.extent, columns.extent, 0},
                                   block_within(rows.extent, columns.extent, depth),
                                   {penalty_of(rows), penalty_of(columns), crowding}));
    }
  }
  return first_after_sorting(estimates, [](const Estimate& left, const Estimate& right) {
    if (std::fabs(right.bytes - left.bytes) > 0.05F * left.bytes) return left.bytes < right.bytes;
    return left.takes_as_long_as(right) ? left.sharing > right.sharing : left.intensity() > right.intensity();
  });
}

/// As deep as half of the usual L0 allows.
int64_t depth_of_small_block(const Request& request, const Extents& block) {
  constexpr int64_t kHalfOfL0 = int64_t{32} * 1024 * 8;  // in bits
  const Operand& a = request.a;
  const bool is_unknown = a.element == Element::kOther8Bits || a.element == Element::kOther4Bits;
  const int64_t unit = is_unknown ? kFractalRows : a.fractal_depth();
  return std::min(align_down(kHalfOfL0 / a.bits() / std::max(block.rows, block.columns), unit),
                  align_up(request.original.depth, unit));
}

Extents stock_block(const Request& request) {
  constexpr int64_t kLargeL0c = int64_t{256} * 1024;
  Extents block{request.budget.l0c == kLargeL0c ? 256 : 128, 256, 4 * request.a.fractal_depth()};
  if (request.a.transposed && request.b.transposed) block = {256, 128, block.depth};
  if (request.base.rows != kUnset) block.rows = request.base.rows;
  if (request.base.columns != kUnset) block.columns = request.base.columns;
  return block;
}

/// Unless a panel holds the whole depth, its rows are cut to whole copies of 512 or 256 bytes where that can be done.
int64_t trimmed_steps(const Request& request, int64_t steps, int64_t block_depth) {
  const int64_t row = request.a.bytes(block_depth);
  const int64_t unit = steps * row > 512 ? 512 : 256;
  if (steps * block_depth >= whole_of(request).depth || steps * row <= unit || unit % row != 0) return steps;
  return align_down(steps, unit / row);
}

/// Each operand gets half of L1, in two copies of a panel. One gives way if padding or the bias then overflows it.
L1Plan halves_of_l1(const Request& request, const Extents& block) {
  constexpr int64_t kReserved = 256;
  const Operand& a = request.a;
  const Operand& b = request.b;
  const int64_t l1 = request.budget.l1;
  int64_t a_slots = l1 / 2 / block.rows / block.depth * 8 / a.bits();
  int64_t b_slots = (l1 + kReserved) / 2 / block.columns / block.depth * 8 / b.bits();

  const int64_t rows = align_up(block.rows, a.narrow() && a.transposed ? a.fractal_depth() : 1);
  const int64_t columns = align_up(block.columns, b.narrow() && !b.transposed ? b.fractal_depth() : 1);
  const int64_t a_depth = align_up(block.depth, a.wide() && a.transposed ? kFractalRows : a.fractal_depth());
  int64_t b_depth = align_up(block.depth, b.narrow() ? b.fractal_depth() : 1);
  if (b.wide() && !b.transposed) b_depth = align_up(block.depth, kFractalRows);
  const int64_t bias = request.has_bias ? block.columns * request.bias.bits / 8 : 0;
  if ((a_slots * a.bytes(rows * a_depth)) + (b_slots * b.bytes(columns * b_depth)) + bias > l1) {
    (rows <= columns ? a_slots : b_slots) /= 2;
  }

  int64_t a_steps = trimmed_steps(request, a_slots / kBothCopies, block.depth);
  int64_t b_steps = trimmed_steps(request, b_slots / kBothCopies, block.depth);
  if (const int64_t fewer = std::min(a_steps, b_steps); fewer > 0) {
    a_steps = align_down(a_steps, fewer);
    b_steps = align_down(b_steps, fewer);
  }
  const int64_t fractals = block.depth / a.fractal_depth();
  return {{fractals * a_steps, 1, kBothCopies}, {fractals * b_steps, 1, kBothCopies}};
}

}  // namespace

std::optional<Choice> stock_choice(const Request& request) {
  constexpr int64_t kShareOfLargeProduct = 26214;  // four fifths of a stock block
  const bool is_left_open = !request.splits_depth && request.shape.rows == kUnset && request.shape.columns == kUnset;
  if (!is_left_open || (request.chip != Chip::k910B && request.chip != Chip::k950)) return std::nullopt;
  const int64_t surplus = (request.original.rows * request.original.columns) - (kShareOfLargeProduct * request.cores);
  if (surplus == 0 || (surplus > 0 && request.original.rows < 128)) return std::nullopt;

  const Extents stock = stock_block(request);
  Estimate best = surplus > 0 ? for_large_product(request, stock) : for_small_product(request, stock.depth);
  Extents& block = best.block;
  if (surplus < 0) block.depth = depth_of_small_block(request, block);
  const Extents fractals{block.rows / kFractalRows, block.columns / kFractalRows,
                         block.depth / request.a.fractal_depth()};
  return Choice{best.cores, {fractals}, halves_of_l1(request, block), true};
}

}  // namespace tilecalc::cube::search
