#include "lib/analysis/sweep/boundaries.h"

#include <numeric>

namespace tilecalc {
namespace {

using OnBoundary = std::function<void(const PointSummary& before, const PointSummary& after)>;

/// Reports, in order, the boundaries between two points that differ on one axis only. A change in `kept` counts as a
/// boundary too. An axis of integers is bisected down to adjacent integers.
void find_boundaries(const PointSummary& low, const PointSummary& high, size_t axis, const Space& space,
                     const SummaryAt& summary_at, const OnBoundary& report) {
  if (low.kept == high.kept && (!low.kept || low.choice == high.choice)) return;
  Point point = low.point;
  point[axis] = std::midpoint(low.point[axis], high.point[axis]);
  if (!space.axes()[axis].can_bisect() || point == low.point) return report(low, high);
  const PointSummary middle = summary_at(point);
  find_boundaries(low, middle, axis, space, summary_at, report);
  find_boundaries(middle, high, axis, space, summary_at, report);
}

}  // namespace

void IntervalFinder::add(const PointSummary& summary) {
  if (!space_.axes()[axis_].is_continuous()) {
    close();
  } else if (previous_) {
    find_boundaries(*previous_, summary, axis_, space_, summary_at_,
                    [&](const PointSummary& before, const PointSummary& after) {
                      if (PointStatistics* statistics = extend_to(before)) statistics->widen(before);
                      close();
                      if (PointStatistics* statistics = extend_to(after)) statistics->widen(after);
                    });
  }
  if (PointStatistics* statistics = extend_to(summary)) statistics->count(summary);
  previous_ = summary;
}

void IntervalFinder::close() {
  if (open_) report_(*open_);
  open_.reset();
}

PointStatistics* IntervalFinder::extend_to(const PointSummary& summary) {
  if (!summary.kept) return nullptr;
  const int64_t code = summary.point[axis_];
  Interval& interval = open_ ? *open_ : open_.emplace(Interval{.first = code, .last = code, .choice = summary.choice});
  interval.last = code;
  return &interval.statistics;
}

NearbyBoundaries find_boundaries_near(int64_t ordinal, const PointSummary& summary, TiledPoint& tiled) {
  const Space& space = tiled.space;
  const auto summary_at = [&](const Point& point) {
    PointSummary found;
    tiled.point = point;
    Evaluator::tile_only(tiled, found);
    return found;
  };
  NearbyBoundaries found;
  for (const size_t axis : space.moving_axes()) {
    if (!space.axes()[axis].has_order()) continue;
    const int64_t index = space.index_on(axis, ordinal);
    const auto neighbour = [&](int64_t step) {
      Point point = summary.point;
      point[axis] = space.axes()[axis].code_at(index + step);
      return summary_at(point);
    };
    if (index > 0) {
      const PointSummary previous = neighbour(-1);
      find_boundaries(previous, summary, axis, space, summary_at,
                      [&](const PointSummary& before, const PointSummary& after) {
                        for (const Point& point : {before.point, after.point}) {
                          const bool is_listed = !found.between.empty() && found.between.back() == point;
                          if (point == summary.point) {
                            found.is_at_boundary = true;
                          } else if (point != previous.point && !is_listed) {
                            found.between.push_back(point);
                          }
                        }
                      });
    }
    if (index + 1 < space.axes()[axis].size() && !found.is_at_boundary) {
      find_boundaries(summary, neighbour(1), axis, space, summary_at,
                      [&](const PointSummary& before, const PointSummary& /*after*/) {
                        if (before.point == summary.point) found.is_at_boundary = true;
                      });
    }
  }
  return found;
}

SmallestOfKeys::SmallestOfKeys(const Space& space) : unordered_axes_(space.moving_axes()) {
  std::erase_if(unordered_axes_, [&](size_t axis) { return space.axes()[axis].has_order(); });
}

void SmallestOfKeys::offer(const PointSummary& summary, bool is_printed) {
  if (!summary.kept) return;
  auto& [codes, choice] = offered_;
  codes.clear();
  for (const size_t axis : unordered_axes_) codes.push_back(summary.point[axis]);
  choice = summary.choice;
  if (choice.key) choice.path = {};
  const auto [place, is_new] = entries_.try_emplace(offered_);
  Entry& entry = place->second;
  entry.has_printed_point = entry.has_printed_point || is_printed;
  if (is_new || summary.is_smaller_than(entry.summary)) {
    entry.summary = summary;
    entry.is_printed = is_printed;
  }
}

std::vector<Point> SmallestOfKeys::unprinted() const {
  std::vector<Point> points;
  for (const auto& [kind, entry] : entries_) {
    const bool is_covered = kind.second.key ? entry.is_printed : entry.has_printed_point;
    if (!is_covered) points.push_back(entry.summary.point);
  }
  return points;
}

}  // namespace tilecalc
