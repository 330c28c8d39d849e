#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "lib/analysis/sweep/evaluator.h"

namespace tilecalc {

/// Kept values of an axis, with no boundary between them.
struct Interval {
  int64_t first;  // codes
  int64_t last;
  StrategyAndKey choice;
  PointStatistics statistics{};
};

/// Turns the samples along the one axis that moves into intervals. It holds only the one that is open. Where the
/// axis is not continuous, each value is an interval.
class IntervalFinder {
 public:
  using Report = std::function<void(const Interval&)>;

  IntervalFinder(const Space& space, size_t axis, SummaryAt summary_at, Report report)
      : space_(space), axis_(axis), summary_at_(std::move(summary_at)), report_(std::move(report)) {}

  void add(const PointSummary& summary);

  /// Reports the open interval.
  void close();

 private:
  /// Null if the sample is not kept.
  PointStatistics* extend_to(const PointSummary& summary);

  const Space& space_;
  size_t axis_;
  SummaryAt summary_at_;
  Report report_;
  std::optional<PointSummary> previous_;
  std::optional<Interval> open_;
};

}  // namespace tilecalc
