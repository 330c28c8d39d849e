#include "ops/conv2d/kernel/convolve.h"

#include <algorithm>
#include <array>
#include <utility>

#include "lib/base/numbers.h"
#include "lib/base/system/caches.h"
#include "lib/exec/patches.h"
#include "ops/conv2d/kernel/window.h"

namespace tilecalc::conv2d {
namespace {

// In multiply-adds: what is worth a task, and what keeps Ctrl-C waiting.
constexpr int64_t kLeastWork = int64_t{1} << 18;
constexpr int64_t kMostWork = int64_t{1} << 29;

/// In the order in which the pieces are counted, the fastest first.
constexpr std::array kAxes = {&Block::channels, &Block::columns, &Block::rows, &Block::samples, &Block::groups};

int64_t count_pieces(const Block& whole, const Block& piece) {
  int64_t count = 1;
  for (const auto axis : kAxes) count *= ceil_div((whole.*axis).size, (piece.*axis).size);
  return count;
}

/// Takes the way that fills more of each vector. Adjacent positions are loaded across cache lines, which costs about a
/// tenth, and a single vector of channels does not keep the adders busy.
Across across_for(const Tiling& tiling, const Block& block) {
  const int64_t lanes = cube::vector_length();
  const auto filled = [&](int64_t count) { return share_of(count, align_up(count, lanes)); };
  const Phase columns = Phase::of_columns(tiling, block.columns);
  const double of_positions =
      std::max(filled(columns.outputs.count), share_of(columns.outputs.count, WindowAxis::of(columns, true).size));
  const double of_channels = filled(block.channels.size) * (block.channels.size > lanes ? 1 : 0.7);
  return of_channels >= 0.9 * std::min(of_positions, 1.0) ? Across::kChannels : Across::kPositions;
}

/// Finds the sizes of a piece, by halving those of the block.
class Cutter {
 public:
  Cutter(const Tiling& tiling, const Block& block, Across across)
      : tiling_(tiling), whole_(block), piece_(block), across_(across) {}

  Block piece_for(int64_t pieces_wanted) {
    const int64_t cached_floats = Caches::of_this_machine().second / int64_t{sizeof(float)} / 2;
    while (piece_.channels.size > cube::cached_side() && halve_channels()) {
    }
    while (floats() > cached_floats && halve_positions()) {
    }
    while (work() > (count_pieces(whole_, piece_) < pieces_wanted ? kLeastWork : kMostWork) && halve_cheapest()) {
    }
    return piece_;
  }

 private:
  static bool halve(Range& range, int64_t unit = 1) {
    const int64_t half = align_up(ceil_div(range.size, 2), unit);
    return half < std::exchange(range.size, std::min(half, range.size));
  }

  bool halve_channels() { return halve(piece_.channels, cube::panel_width()); }

  /// Whole rows are adjacent in x and in y, so only very long ones are cut.
  bool halve_positions() {
    constexpr int64_t kMostOblong = 32;
    const bool is_oblong = piece_.columns.size > kMostOblong * piece_.rows.size;
    return halve(piece_.samples) || (is_oblong && halve(piece_.columns, cube::vector_length())) || halve(piece_.rows) ||
           halve(piece_.columns);
  }

  /// Each piece copies its weights, which all its positions use, and its pixels, which all its channels and taps use.
  bool halve_cheapest() {
    const int64_t uses_of_pixel = std::max<int64_t>(tiling_.taps() / tiling_.strideH / tiling_.strideW, 1);
    const bool has_few_positions = positions() / uses_of_pixel < piece_.channels.size;
    return halve(piece_.groups) || (has_few_positions && halve_channels()) || halve_positions();
  }

  /// Of one phase, which is what is in the cache at a time.
  int64_t positions() const {
    return saturating_product({piece_.samples.size, ceil_div(piece_.rows.size, tiling_.insertH),
                               ceil_div(piece_.columns.size, tiling_.insertW)});
  }

  int64_t floats() const {
    const auto axis_of = [](Phase phase, int64_t taps, bool needs_adjacent) {
      phase.taps.count = ceil_div(taps, phase.taps.step);  // the most that any phase has
      return std::pair(WindowAxis::of(phase, needs_adjacent).size, phase.taps.count);
    };
    const auto [height, tap_rows] = axis_of(Phase::of_rows(tiling_, piece_.rows), tiling_.kh, false);
    const auto [width, tap_columns] =
        axis_of(Phase::of_columns(tiling_, piece_.columns), tiling_.kw, across_ == Across::kPositions);
    const int64_t channels = channels_of_run(tiling_.ci, tap_rows * tap_columns);
    return saturating_add(saturating_product({channels, piece_.samples.size, height, width}),
                          saturating_multiply(positions(), piece_.channels.size + cube::vector_length()));
  }

  int64_t work() const {
    return saturating_product({positions(), piece_.groups.size, piece_.channels.size, tiling_.ci, tiling_.taps()});
  }

  const Tiling& tiling_;
  Block whole_;
  Block piece_;
  Across across_;
};

}  // namespace

void convolve(const Operands& operands, const Block& block, const Launch& launch) {
  if (std::ranges::any_of(kAxes, [&](auto axis) { return (block.*axis).size <= 0; })) return;
  const Across across = across_for(operands.tiling, block);
  const Block first = Cutter(operands.tiling, block, across).piece_for(launch.pieces_wanted());
  launch.threads().for_each(count_pieces(block, first), [&](int64_t ordinal) {
    Block piece;
    for (const auto axis : kAxes) {
      const Split pieces = Split::by_size((block.*axis).size, (first.*axis).size);
      piece.*axis = pieces[std::exchange(ordinal, ordinal / pieces.outer) % pieces.outer].shifted((block.*axis).begin);
    }
    convolve_piece(operands, piece, across);
  });
}

}  // namespace tilecalc::conv2d
