#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "lib/sweep/filter.h"
#include "lib/sweep/sample.h"

namespace tilecalc {

/// Tiles the points of a space, filters them and runs them.
class Prober {
 public:
  Prober(Filter filter, std::optional<RunOptions> run_options, Threads& threads)
      : filter_(std::move(filter)), run_options_(std::move(run_options)), threads_(threads) {}

  /// Then only one thread may probe, because a run takes all of them.
  bool runs() const { return run_options_.has_value(); }

  // Each goes to `visit.point`.

  /// Does not filter it or run it.
  static void glance(Visit& visit, Sample& sample);

  /// Runs it only if the filter cannot do without.
  void place(Visit& visit, Sample& sample) const;

  void probe(Visit& visit, Sample& sample) const;

 private:
  void execute(Visit& visit, Sample& sample) const;

  Filter filter_;
  std::optional<RunOptions> run_options_;
  Threads& threads_;
};

using SampleAt = std::function<Sample(const Point&)>;
using OnBoundary = std::function<void(const Sample& before, const Sample& after)>;

/// Reports, in order, the boundaries between two samples that differ on one axis only. A change in `kept` is one too.
/// An axis of integers is bisected down to adjacent integers.
void find_boundaries(const Sample& low, const Sample& high, size_t axis, const Space& space, const SampleAt& sample_at,
                     const OnBoundary& report);

}  // namespace tilecalc
