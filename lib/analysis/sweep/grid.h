#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "lib/analysis/sweep/point_summary.h"
#include "lib/tiling/split.h"

namespace tilecalc {

/// A two-dimensional map of a space, with a bounded number of cells. The longest axis runs across, and all the others
/// together run down. If there are more points than cells, each cell holds a block of points: a piece of each axis.
class Grid {
 public:
  struct Limits {
    int64_t columns;
    int64_t rows;
    int64_t cells;
  };

  /// How the positions on one axis are cut into pieces.
  struct Cut {
    size_t axis;
    Split pieces;
  };

  /// Names a point of a cell. Its digits are the point's positions in the pieces of `cuts()`, the last digit lowest,
  /// and each digit's base is `pieces.inner`.
  using Offset = int64_t;

  struct Sample {
    Offset offset;
    uint32_t choice;  // an index into `choices()`
    bool has_failed_run;
  };

  /// "First" is in the order of the sweep.
  struct Cell {
    PointStatistics statistics{};
    std::vector<Sample> choices{};  // the first point of each strategy and key, up to a limit
    bool has_more_choices = false;
    int64_t harmful = 0;  // points with a harmful warning or a failed run
    Sample first_harmful{};
    int64_t harmless = 0;  // the other points that have the harmless warning
    Offset first_harmless = 0;
    Offset first_with_least_blocks = 0;
    Offset first_with_most_blocks = 0;
    Offset first_fullest = 0;
    Extremes<double> estimate{};
    Offset first_slowest = 0;
    std::optional<Offset> first_after_cliff{};
  };

  struct ChoiceCount {
    StrategyAndKey choice;
    int64_t points;
  };

  Grid(const Space& space, Limits limits);

  void count(int64_t ordinal, const PointSummary& summary, bool is_after_cliff);

  const Space& space() const { return space_; }

  /// Returns the cuts of the axes that run down, the slowest first, and last that of the axis that runs across.
  const std::vector<Cut>& cuts() const { return cuts_; }
  std::span<const Cut> down() const { return std::span(cuts_).first(cuts_.size() - 1); }
  const Cut& across() const { return cuts_.back(); }

  int64_t columns() const { return across().pieces.outer; }
  int64_t rows() const { return std::ssize(cells_) / columns(); }
  bool merges_points() const { return std::ssize(cells_) < space_.size(); }

  /// Returns the cells, row by row.
  const std::vector<Cell>& cells() const { return cells_; }

  /// Returns the positions that a row covers on each of the axes that run down.
  std::vector<Range> row_pieces(int64_t row) const;

  /// Returns each strategy and key with its number of points, in the order of first appearance.
  const std::vector<ChoiceCount>& choices() const { return choices_; }

  /// Returns the choice that stands for a cell that has points: a crash, or else that of the first harmful point, or
  /// else the rarest, so that a narrow band is not hidden by its neighbours.
  uint32_t shown_choice(const Cell& cell) const;

 private:
  uint32_t index_of_choice(const StrategyAndKey& choice);

  const Space& space_;
  std::vector<Cut> cuts_;
  std::vector<Cell> cells_;
  std::vector<ChoiceCount> choices_;
  std::map<StrategyAndKey, uint32_t> indices_;  // into `choices_`
  uint32_t last_index_ = 0;
};

}  // namespace tilecalc
