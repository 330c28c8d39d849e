#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/analysis/sweep/point_summary.h"
#include "lib/tiling/split.h"

namespace tilecalc {

/// A two-dimensional map of a space, with a bounded number of cells. The longest axis runs across, and all the others
/// together run down. If there are more points than cells, each cell holds a block of points.
class Grid {
 public:
  struct Limits {
    int64_t columns;
    int64_t rows;
    int64_t cells;
  };

  struct Cell {
    PointStatistics statistics{};
    std::vector<uint16_t> choices{};  // indices into `choices()`
  };

  struct ChoiceCount {
    StrategyAndKey choice;
    int64_t points;
  };

  Grid(const Space& space, Limits limits);

  void count(int64_t ordinal, const PointSummary& summary);

  int64_t columns() const { return columns_.outer; }
  int64_t rows() const { return rows_.outer; }
  bool merges_points() const { return columns_.inner > 1 || rows_.inner > 1; }
  const Cell& at(int64_t row, int64_t column) const { return cells_[(row * columns()) + column]; }

  /// Returns each strategy and key with its number of points, in the order of first appearance.
  const std::vector<ChoiceCount>& choices() const { return choices_; }

  /// Returns the rarest choice in a cell that has points, so that a narrow band is not hidden by its neighbours.
  uint16_t shown_choice(const Cell& cell) const;

  const Axis& across() const { return space_.axes()[across_]; }

  /// Returns the names of the axes that run down, such as "C, T", or "" if there is one row.
  std::string row_names() const;

  /// These return the first and the last value in a column or row: "1" and "196", or "8, float16" twice.
  std::pair<std::string, std::string> column_values(int64_t column) const;
  std::pair<std::string, std::string> row_values(int64_t row) const;

 private:
  std::string values_down(int64_t index) const;

  const Space& space_;
  size_t across_;
  Split columns_;
  Split rows_;
  std::vector<Cell> cells_;
  std::vector<ChoiceCount> choices_;
};

}  // namespace tilecalc
