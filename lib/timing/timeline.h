#pragma once

#include <array>
#include <optional>
#include <vector>

#include "lib/model/estimate.h"

namespace tilecalc::timing {

/// Gathers the spans of a schedule. Once a track has had its share of `kMostSpans`, further instructions are summed up
/// in longer spans, so that a timeline stays small however long the kernel is.
class TimelineWriter {
 public:
  static constexpr size_t kMostSpans = 200'000;

  /// `end` is the time of the slowest core.
  TimelineWriter(std::vector<Track>& tracks, double end);

  void add(size_t track, Span span);
  void start_fold(size_t track);

  /// The spans since the start come again so many `times`.
  void end_fold(size_t track, double period, double times);

 private:
  struct Fold {
    size_t first;
    std::array<Span, kCorePipes> sums;
  };

  struct Progress {
    std::array<std::optional<size_t>, kCorePipes> last{};
    std::vector<Fold> folds{};
  };

  std::vector<Track>& tracks_;
  std::vector<Progress> progress_;
  size_t room_;
  double longest_sum_;
};

}  // namespace tilecalc::timing
