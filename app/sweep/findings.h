#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/common/text_layout.h"
#include "lib/analysis/sweep/overview.h"

// The wording that the text and the page share.
namespace tilecalc::app {

/// One kind of point.
struct Finding {
  std::string title;    // with the count and the smallest point
  std::string message;  // of that point; may be empty
  std::string command;  // that shows it again
};

struct FindingList {
  std::string_view heading;
  bool is_bad;
  std::vector<Finding> findings;
};

/// It does not tile the point again, which could take as long as the timeout.
Finding host_failure_finding(Hazard hazard, const Tally::Entry& entry, const Space& space);

/// The strategies, warnings, failed runs, rejections and crashes; those that occurred.
std::vector<FindingList> findings_of(const Tally& tally, const Space& space, const RunOptions* run);

/// "Round on Ascend910B1: 512 points of N=1..512"
std::string sweep_title(const Space& space, std::span<const AxisText> axes);

Row interval_header(const Axis& axis);
Row interval_row(const Interval& interval, const Axis& axis);

/// "ub_overflow, failed run"
std::string problems_text(const PointStatistics& statistics);

/// "1..196", or one of the two if they are equal.
std::string range_text(const std::string& first, const std::string& last);

}  // namespace tilecalc::app
