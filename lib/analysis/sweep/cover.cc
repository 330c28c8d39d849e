#include "lib/analysis/sweep/cover.h"

#include "lib/analysis/sweep/evaluator.h"

namespace tilecalc {

Surroundings look_around(int64_t ordinal, const PointSummary& summary, TiledPoint& tiled) {
  const Space& space = tiled.space;
  const auto summary_at = [&](const Point& point) {
    PointSummary found;
    tiled.point = point;
    Evaluator::glance(tiled, found);
    return found;
  };
  Surroundings found;
  for (const size_t axis : space.moving_axes()) {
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

void SmallestOfKeys::offer(const PointSummary& summary, bool is_printed) {
  if (!summary.kept || !summary.choice.key) return;
  const auto [place, is_new] = entries_.try_emplace({summary.choice.strategy, *summary.choice.key});
  if (is_new || summary.is_smaller_than(place->second.summary)) {
    place->second = {.summary = summary, .is_printed = is_printed};
  }
}

std::vector<Point> SmallestOfKeys::unprinted() const {
  std::vector<Point> points;
  for (const auto& [key, entry] : entries_) {
    if (!entry.is_printed) points.push_back(entry.summary.point);
  }
  return points;
}

}  // namespace tilecalc
