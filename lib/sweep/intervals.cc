#include "lib/sweep/intervals.h"

namespace tilecalc {

void IntervalFinder::add(const Sample& sample) {
  if (!space_.axes()[axis_].is_continuous()) {
    close();
  } else if (previous_) {
    find_boundaries(*previous_, sample, axis_, space_, sample_at_, [&](const Sample& before, const Sample& after) {
      if (Digest* digest = extend_to(before)) digest->widen(before);
      close();
      if (Digest* digest = extend_to(after)) digest->widen(after);
    });
  }
  if (Digest* digest = extend_to(sample)) digest->count(sample);
  previous_ = sample;
}

void IntervalFinder::close() {
  if (open_) report_(*open_);
  open_.reset();
}

Digest* IntervalFinder::extend_to(const Sample& sample) {
  if (!sample.kept) return nullptr;
  const int64_t code = sample.point[axis_];
  Interval& interval = open_ ? *open_ : open_.emplace(Interval{.first = code, .last = code, .zone = sample.zone});
  interval.last = code;
  return &interval.digest;
}

}  // namespace tilecalc
