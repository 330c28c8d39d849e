#include "lib/analysis/sweep/grid.h"

#include <algorithm>

#include "lib/base/numbers.h"

namespace tilecalc {
namespace {

/// Returns the longest axis, or the last of several that are equally long.
size_t longest_axis(const std::vector<Axis>& axes) {
  size_t longest = 0;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    if (axes[axis].size() >= axes[longest].size()) longest = axis;
  }
  return longest;
}

/// Splits an extent into at most `cells` pieces of 1, 2 or 5 times a power of ten, so that labels are easy to read.
Split round_pieces(int64_t extent, int64_t cells) {
  const int64_t least = ceil_div(extent, cells);
  for (int64_t power = 1;; power = saturating_multiply(power, 10)) {
    for (const int64_t digit : {1, 2, 5}) {
      const int64_t size = saturating_multiply(digit, power);
      if (size >= least) return Split::by_size(extent, std::min(size, extent));
    }
  }
}

int64_t count_pieces(const std::vector<Grid::Cut>& cuts) {
  int64_t count = 1;
  for (const Grid::Cut& cut : cuts) count *= cut.pieces.outer;
  return count;
}

/// Cuts the axes that run down into at most `rows` rows. Axes without an order, such as a type, are the slowest and
/// the last to be merged, so that each of their values has a band of rows to itself.
std::vector<Grid::Cut> cuts_down(const Space& space, size_t across, int64_t rows) {
  std::vector<Grid::Cut> cuts;
  for (const bool has_order : {false, true}) {
    for (const size_t axis : space.moving_axes()) {
      const Axis& values = space.axes()[axis];
      if (axis == across || values.has_order() != has_order) continue;
      cuts.push_back({.axis = axis, .pieces = round_pieces(values.size(), rows)});
    }
  }
  while (count_pieces(cuts) > rows) {
    Grid::Cut& finest = *std::ranges::max_element(cuts, {}, [&](const Grid::Cut& cut) {
      return std::pair(cut.pieces.outer > 1 && space.axes()[cut.axis].has_order(), cut.pieces.outer);
    });
    finest.pieces = round_pieces(finest.pieces.extent(), finest.pieces.outer - 1);
  }
  return cuts;
}

void add_choice(Grid::Cell& cell, const Grid::Sample& sample, bool is_crash) {
  constexpr size_t kMostChoices = 8;  // a plugin may give each point a key of its own
  if (std::ranges::find(cell.choices, sample.choice, &Grid::Sample::choice) != cell.choices.end()) return;
  if (cell.choices.size() < kMostChoices || is_crash) {
    cell.choices.push_back(sample);
  } else {
    cell.has_more_choices = true;
  }
}

}  // namespace

Grid::Grid(const Space& space, Limits limits) : space_(space) {
  const size_t across = longest_axis(space.axes());
  cuts_ = cuts_down(space, across, limits.rows);
  const int64_t columns = std::min(limits.columns, limits.cells / count_pieces(cuts_));
  cuts_.push_back({.axis = across, .pieces = round_pieces(space.axes()[across].size(), columns)});
  cells_.resize(count_pieces(cuts_));
}

void Grid::count(int64_t ordinal, const PointSummary& summary, bool is_after_cliff) {
  int64_t place = 0;
  Offset offset = 0;
  for (const auto& [axis, pieces] : cuts_) {
    const int64_t index = space_.index_on(axis, ordinal);
    place = (place * pieces.outer) + (index / pieces.inner);
    offset = (offset * pieces.inner) + (index % pieces.inner);
  }
  const Sample sample{
      .offset = offset, .choice = index_of_choice(summary.choice), .has_failed_run = summary.run == RunState::kFailed};
  ++choices_[sample.choice].points;

  Cell& cell = cells_[place];
  add_choice(cell, sample, summary.choice.host_failure.has_value());
  if (harmful_among(summary.hazards) != 0 || sample.has_failed_run || summary.assertions.failed != 0) {
    if (cell.harmful++ == 0) cell.first_harmful = sample;
  } else if ((summary.hazards & bit_of(kHarmlessHazard)) != 0) {
    if (cell.harmless++ == 0) cell.first_harmless = offset;
  }
  PointStatistics& statistics = cell.statistics;
  if (summary.choice.key) {
    if (summary.block_dim < statistics.block_dim.least) cell.first_with_least_blocks = offset;
    if (summary.block_dim > statistics.block_dim.most) cell.first_with_most_blocks = offset;
    if (summary.fill && *summary.fill > statistics.fill.most) cell.first_fullest = offset;
  }
  statistics.count(summary);
  if (!summary.estimate) return;
  if (*summary.estimate > cell.estimate.most) cell.first_slowest = offset;
  cell.estimate.include(*summary.estimate);
  if (is_after_cliff && !cell.first_after_cliff) cell.first_after_cliff = offset;
}

uint32_t Grid::index_of_choice(const StrategyAndKey& choice) {
  if (!choices_.empty() && choices_[last_index_].choice == choice) return last_index_;
  const auto [place, is_new] = indices_.try_emplace(choice, static_cast<uint32_t>(choices_.size()));
  if (is_new) choices_.push_back({.choice = choice, .points = 0});
  return last_index_ = place->second;
}

uint32_t Grid::shown_choice(const Cell& cell) const {
  const Sample shown = std::ranges::min(cell.choices, {}, [&](const Sample& sample) {
    const auto& [choice, points] = choices_[sample.choice];
    return std::pair(!choice.host_failure, points);
  });
  return cell.harmful > 0 && !choices_[shown.choice].choice.host_failure ? cell.first_harmful.choice : shown.choice;
}

std::vector<Range> Grid::row_pieces(int64_t row) const {
  std::vector<Range> ranges(down().size());
  for (size_t index = ranges.size(); index-- > 0;) {
    const Split& pieces = cuts_[index].pieces;
    ranges[index] = pieces[row % pieces.outer];
    row /= pieces.outer;
  }
  return ranges;
}

}  // namespace tilecalc
