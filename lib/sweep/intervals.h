#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "lib/sweep/prober.h"

namespace tilecalc {

/// Kept values of an axis, with no boundary between them.
struct Interval {
  int64_t first;  // codes
  int64_t last;
  Zone zone;
  Digest digest{};
};

/// Turns the samples along the one axis that moves into intervals. It holds only the one that is open. Where the
/// axis is not continuous, each value is an interval.
class IntervalFinder {
 public:
  using Report = std::function<void(const Interval&)>;

  IntervalFinder(const Space& space, size_t axis, SampleAt sample_at, Report report)
      : space_(space), axis_(axis), sample_at_(std::move(sample_at)), report_(std::move(report)) {}

  void add(const Sample& sample);

  /// Reports the open interval.
  void close();

 private:
  /// Null if the sample is not kept.
  Digest* extend_to(const Sample& sample);

  const Space& space_;
  size_t axis_;
  SampleAt sample_at_;
  Report report_;
  std::optional<Sample> previous_;
  std::optional<Interval> open_;
};

}  // namespace tilecalc
