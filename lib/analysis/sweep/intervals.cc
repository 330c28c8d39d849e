#include "lib/analysis/sweep/intervals.h"

namespace tilecalc {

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

}  // namespace tilecalc
