#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/common/html.h"
#include "app/sweep/render.h"
#include "lib/analysis/sweep/sweep.h"

namespace tilecalc::app {

/// Shows the overview of one sweep to a person: as text, as a section of a page, as both or as neither.
class Summary {
 public:
  /// Tells `sweep` what to gather for these outputs, and prints the title. `console` and `page` may each be null.
  Summary(Sweep& sweep, const CaseOptions& options, Console* console, Page* page);
  Summary(const Summary&) = delete;
  Summary& operator=(const Summary&) = delete;

  /// Call this after the sweep has run. `notes` are remarks on the whole sweep. `run` is null unless points were run.
  void finish(const std::vector<std::string>& notes, const RunOptions* run);

 private:
  void take(const IntervalWording& wording, const Interval& interval);

  const Space& space_;
  const Assertions& assertions_;
  Overview& overview_;
  const CaseOptions& options_;
  std::string title_;
  Console* console_;
  Page* page_;
  std::optional<IntervalTable> table_;
  std::vector<Row> page_table_;  // the header, and the first intervals
  int64_t interval_count_ = 0;
};

}  // namespace tilecalc::app
