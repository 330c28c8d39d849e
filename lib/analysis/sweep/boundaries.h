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

/// Consecutive values of an axis that the filter keeps, and that have no boundary between them.
struct Interval {
  int64_t first;  // the codes of the two ends
  int64_t last;
  StrategyAndKey choice;
  PointStatistics statistics{};
};

/// Turns the points along the only moving axis into intervals, and holds just the unfinished interval. If the axis is
/// not continuous, each value is an interval of its own.
class IntervalFinder {
 public:
  using Report = std::function<void(const Interval&)>;

  IntervalFinder(const Space& space, size_t axis, SummaryAt summary_at, Report report)
      : space_(space), axis_(axis), summary_at_(std::move(summary_at)), report_(std::move(report)) {}

  void add(const PointSummary& summary);

  /// Reports the unfinished interval, if there is one.
  void close();

 private:
  /// Extends or starts an interval at this point, and returns its statistics. Returns null if the filter drops it.
  PointStatistics* extend_to(const PointSummary& summary);

  const Space& space_;
  size_t axis_;
  SummaryAt summary_at_;
  Report report_;
  std::optional<PointSummary> previous_;
  std::optional<Interval> open_;
};

// The rest serves `--cover`, which prints the cases on both sides of each boundary, and the smallest case of each key.

struct NearbyBoundaries {
  bool is_at_boundary = false;
  std::vector<Point> between{};  // boundary points that bisection found on the way from the previous neighbours
};

/// Finds the boundaries next to the point with this ordinal, along the axes that have an order. It tiles the
/// neighbours again, so that no other point need be remembered and a shard can decide alone. It overwrites `tiled`.
NearbyBoundaries find_boundaries_near(int64_t ordinal, const PointSummary& summary, TiledPoint& tiled);

/// Remembers the smallest point of each strategy and key, apart for each combination of the values that have no order.
/// No boundary runs between two such combinations, so this is what gives each of them its cases.
class SmallestOfKeys {
 public:
  explicit SmallestOfKeys(const Space& space);

  void offer(const PointSummary& summary, bool is_printed);

  /// Returns the smallest points that were not already printed for lying at a boundary. An outcome that has no key,
  /// such as a rejection, needs its smallest point only if none of its points was printed.
  std::vector<Point> unprinted() const;

 private:
  struct Entry {
    PointSummary summary;
    bool is_printed = false;
    bool has_printed_point = false;
  };

  using Kind = std::pair<Point, StrategyAndKey>;  // with the codes on the axes that have no order

  std::vector<size_t> unordered_axes_;
  Kind offered_;  // a member, so that its memory is reused
  std::map<Kind, Entry> entries_;
};

}  // namespace tilecalc
