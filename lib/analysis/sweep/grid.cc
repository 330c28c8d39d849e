#include "lib/analysis/sweep/grid.h"

#include <algorithm>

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
  for (int64_t power = 1;; power *= 10) {
    for (const int64_t digit : {1, 2, 5}) {
      if (digit * power >= least) return Split::by_size(extent, digit * power);
    }
  }
}

}  // namespace

Grid::Grid(const Space& space, Limits limits) : space_(space), across_(longest_axis(space.axes())) {
  rows_ = round_pieces(space.size() / across().size(), limits.rows);
  columns_ = round_pieces(across().size(), std::min(limits.columns, limits.cells / rows()));
  cells_.resize(rows() * columns());
}

void Grid::count(int64_t ordinal, const PointSummary& summary) {
  auto entry = std::ranges::find(choices_, summary.choice, &ChoiceCount::choice);
  if (entry == choices_.end()) entry = choices_.insert(entry, {.choice = summary.choice, .points = 0});
  ++entry->points;

  const int64_t stride = space_.stride(across_);
  const int64_t down = (ordinal / stride / across().size() * stride) + (ordinal % stride);
  Cell& cell = cells_[(down / rows_.inner * columns()) + (space_.index_on(across_, ordinal) / columns_.inner)];
  cell.statistics.count(summary);
  const auto place = static_cast<uint16_t>(entry - choices_.begin());
  if (std::ranges::count(cell.choices, place) == 0) cell.choices.push_back(place);
}

uint16_t Grid::shown_choice(const Cell& cell) const {
  return std::ranges::min(cell.choices, {}, [&](uint16_t place) { return choices_[place].points; });
}

std::string Grid::row_names() const {
  Names names;
  for (const size_t axis : space_.moving_axes()) {
    if (axis != across_) names.emplace_back(space_.axes()[axis].name());
  }
  return join(names, ", ");
}

std::pair<std::string, std::string> Grid::column_values(int64_t column) const {
  const auto value_at = [&](int64_t index) { return across().text_of(across().code_at(index)); };
  return {value_at(columns_[column].begin), value_at(columns_[column].end() - 1)};
}

std::pair<std::string, std::string> Grid::row_values(int64_t row) const {
  return {values_down(rows_[row].begin), values_down(rows_[row].end() - 1)};
}

std::string Grid::values_down(int64_t index) const {
  const int64_t stride = space_.stride(across_);
  Point point;
  space_.locate((index / stride * stride * across().size()) + (index % stride), point);
  std::vector<std::string> values;
  for (const size_t axis : space_.moving_axes()) {
    if (axis != across_) values.push_back(space_.axes()[axis].text_of(point[axis]));
  }
  return join(values, ", ");
}

}  // namespace tilecalc
