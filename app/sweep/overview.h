#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/common/page.h"
#include "app/sweep/text.h"

namespace tilecalc::app {

/// Gathers the samples of one space for a person: as text, as a section of a page, as both or as neither.
class Overview {
 public:
  /// `console` and `page` are each null if there is to be no such output. The title is printed at once.
  Overview(const Space& space, const Evaluator& evaluator, std::string title, Console* console, Page* page);
  Overview(const Overview&) = delete;
  Overview& operator=(const Overview&) = delete;

  /// In the order of the points, kept or not.
  void add(int64_t ordinal, const PointSummary& summary);

  /// A point that is not one of the sweep's, and is not counted.
  void add_between(const PointSummary& summary);

  /// `notes` are sentences on the sweep as a whole. `run` is null unless the points were run.
  void finish(std::vector<std::string> notes, const RunOptions* run);

  const Tally& tally() const { return tally_; }

 private:
  PointSummary summary_between(const Point& point);
  void take(const Interval& interval);

  const Space& space_;
  const Evaluator& evaluator_;
  std::string title_;
  Console* console_;
  Page* page_;
  Tally tally_;

  std::optional<IntervalFinder> finder_;
  std::optional<IntervalTable> table_;
  std::vector<Interval> first_intervals_;
  int64_t interval_count_ = 0;
  std::vector<PointSummary> few_points_;  // all those of a short, continuous axis
  std::optional<Grid> text_map_;
  std::optional<Grid> page_map_;
};

}  // namespace tilecalc::app
