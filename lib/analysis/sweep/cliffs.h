#pragma once

#include <optional>

#include "lib/analysis/sweep/point_summary.h"

namespace tilecalc {

/// Finds where the estimate jumps between two neighbours on a sweep's fastest axis, by more than the model's noise and
/// more than the sizes of their inputs explain.
class Cliffs {
 public:
  struct Side {
    Point point;
    int64_t size;
    double microseconds;
  };

  struct Cliff {
    Side before;
    Side after;
    double steepness;
  };

  explicit Cliffs(const Space& space);

  /// Takes the points in their order, and returns true if there is a cliff just before this one.
  bool add(int64_t ordinal, const PointSummary& summary);

  int64_t count() const { return count_; }
  const std::optional<Cliff>& steepest() const { return steepest_; }
  const Extremes<double>& estimates() const { return estimates_; }
  int64_t unchecked() const { return unchecked_; }

 private:
  const Space& space_;
  std::optional<size_t> axis_;
  std::optional<Side> last_;
  int64_t last_ordinal_ = 0;
  int64_t count_ = 0;
  std::optional<Cliff> steepest_;
  Extremes<double> estimates_;
  int64_t unchecked_ = 0;
};

}  // namespace tilecalc
