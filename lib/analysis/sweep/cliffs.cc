#include "lib/analysis/sweep/cliffs.h"

#include "lib/base/numbers.h"

namespace tilecalc {

Cliffs::Cliffs(const Space& space) : space_(space) {
  const std::vector<size_t> moving = space.moving_axes();
  if (!moving.empty() && space.axes()[moving.back()].has_order()) axis_ = moving.back();
}

bool Cliffs::add(int64_t ordinal, const PointSummary& summary) {
  if (!summary.estimate) return false;
  estimates_.include(*summary.estimate);
  unchecked_ += summary.is_estimate_checked ? 0 : 1;
  const Side side{.point = summary.point, .size = summary.size, .microseconds = *summary.estimate};
  const std::optional<Side> before = std::exchange(last_, side);
  const bool follows = std::exchange(last_ordinal_, ordinal) + 1 == ordinal;
  if (!before || !follows || !axis_ || space_.index_on(*axis_, ordinal) == 0) return false;
  // The time may stay as it is, or follow the size, or do anything in between.
  const double growth = share_of(side.size, before->size);
  const double ratio = side.microseconds / before->microseconds;
  const double steepness = std::max(ratio / std::max(growth, 1.0), std::min(growth, 1.0) / ratio);
  if (!(steepness > 1 + kEstimateNoise)) return false;
  ++count_;
  if (!steepest_ || steepness > steepest_->steepness) {
    steepest_ = {.before = *before, .after = side, .steepness = steepness};
  }
  return true;
}

}  // namespace tilecalc
