#include "lib/sweep/cover.h"

#include "lib/sweep/prober.h"

namespace tilecalc {

Surroundings look_around(int64_t ordinal, const Sample& sample, Visit& visit) {
  const Space& space = visit.space;
  const auto sample_at = [&](const Point& point) {
    Sample found;
    visit.point = point;
    Prober::glance(visit, found);
    return found;
  };
  Surroundings found;
  for (const size_t axis : space.moving_axes()) {
    const int64_t index = space.index_on(axis, ordinal);
    const auto neighbour = [&](int64_t step) {
      Point point = sample.point;
      point[axis] = space.axes()[axis].code_at(index + step);
      return sample_at(point);
    };
    if (index > 0) {
      const Sample previous = neighbour(-1);
      find_boundaries(previous, sample, axis, space, sample_at, [&](const Sample& before, const Sample& after) {
        for (const Point& point : {before.point, after.point}) {
          const bool is_listed = !found.between.empty() && found.between.back() == point;
          if (point == sample.point) {
            found.is_at_boundary = true;
          } else if (point != previous.point && !is_listed) {
            found.between.push_back(point);
          }
        }
      });
    }
    if (index + 1 < space.axes()[axis].size() && !found.is_at_boundary) {
      find_boundaries(sample, neighbour(1), axis, space, sample_at, [&](const Sample& before, const Sample& /*after*/) {
        if (before.point == sample.point) found.is_at_boundary = true;
      });
    }
  }
  return found;
}

void SmallestOfKeys::offer(const Sample& sample, bool is_printed) {
  if (!sample.kept || !sample.zone.key) return;
  const auto [place, is_new] = entries_.try_emplace({sample.zone.strategy, *sample.zone.key});
  if (is_new || sample.is_smaller_than(place->second.sample)) {
    place->second = {.sample = sample, .is_printed = is_printed};
  }
}

std::vector<Point> SmallestOfKeys::unprinted() const {
  std::vector<Point> points;
  for (const auto& [key, entry] : entries_) {
    if (!entry.is_printed) points.push_back(entry.sample.point);
  }
  return points;
}

}  // namespace tilecalc
