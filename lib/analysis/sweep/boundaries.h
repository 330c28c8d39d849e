#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "lib/analysis/sweep/evaluator.h"

// A boundary lies between two neighbouring points that differ in their status, strategy, key or route.
namespace tilecalc {

using SummaryAt = std::function<PointSummary(const Point&)>;
using OnBoundary = std::function<void(const PointSummary& before, const PointSummary& after)>;

/// Reports, in order, the boundaries between two points that differ on one axis only. A change in `kept` is one too.
/// An axis of integers is bisected down to adjacent integers.
void find_boundaries(const PointSummary& low, const PointSummary& high, size_t axis, const Space& space,
                     const SummaryAt& summary_at, const OnBoundary& report);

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

// `--cover` prints the fewest cases that pin a space down: those on either side of each boundary, and the smallest of
// each key.

struct NearbyBoundaries {
  bool is_at_boundary = false;
  std::vector<Point> between{};  // the points at boundaries that lie between it and its neighbours before
};

/// Tiles the neighbours of the point with this ordinal, so that no other point need be remembered, and a shard can
/// decide alone. It overwrites `tiled`.
NearbyBoundaries find_boundaries_near(int64_t ordinal, const PointSummary& summary, TiledPoint& tiled);

class SmallestOfKeys {
 public:
  void offer(const PointSummary& summary, bool is_printed);

  /// Those that no boundary has printed already.
  std::vector<Point> unprinted() const;

 private:
  struct Entry {
    PointSummary summary;
    bool is_printed;
  };

  std::map<std::pair<std::string_view, uint64_t>, Entry> entries_;  // by strategy and key
};

}  // namespace tilecalc
