#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/analysis/sweep/point_summary.h"
#include "lib/tiling/split.h"

namespace tilecalc {

/// A space laid flat, in a bounded number of cells. The longest axis runs across, and all the others together run
/// down. Where there are more points than cells, a cell holds a block of them.
class Grid {
 public:
  struct Limits {
    int64_t columns;
    int64_t rows;
    int64_t cells;
  };

  struct Cell {
    PointStatistics statistics{};
    std::vector<uint16_t> choices{};  // places in `choices()`
  };

  struct Seen {
    StrategyAndKey choice;
    int64_t points;
  };

  Grid(const Space& space, Limits limits);

  void count(int64_t ordinal, const PointSummary& summary);

  int64_t columns() const { return columns_.outer; }
  int64_t rows() const { return rows_.outer; }
  bool merges_points() const { return columns_.inner > 1 || rows_.inner > 1; }
  const Cell& at(int64_t row, int64_t column) const { return cells_[(row * columns()) + column]; }

  /// In the order of their first appearance.
  const std::vector<Seen>& choices() const { return choices_; }

  /// The rarest of a cell that has points, so that no thin zone is lost among its neighbours.
  uint16_t shown_choice(const Cell& cell) const;

  const Axis& across() const { return space_.axes()[across_]; }

  /// "C, T"; empty if there is one row.
  std::string row_names() const;

  /// The first value and the last, as in "1" and "196", or "8, float16" twice.
  std::pair<std::string, std::string> column_values(int64_t column) const;
  std::pair<std::string, std::string> row_values(int64_t row) const;

 private:
  std::string values_down(int64_t index) const;

  const Space& space_;
  size_t across_;
  Split columns_;
  Split rows_;
  std::vector<Cell> cells_;
  std::vector<Seen> choices_;
};

}  // namespace tilecalc
