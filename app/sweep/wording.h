#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/common/text_layout.h"
#include "lib/analysis/sweep/overview.h"

// The wording that a sweep's text and its HTML page share.
namespace tilecalc::app {

/// Describes all the points that have one strategy, warning, rejection or failure, by the smallest of them.
struct PointGroup {
  std::string title;    // the kind, the number of points, and the smallest point
  std::string message;  // what was reported at that point; may be empty
  std::string command;  // a command line that reproduces that point
};

struct GroupList {
  std::string_view heading;
  bool is_bad;
  std::vector<PointGroup> groups;
};

/// Describes a crash or a timeout. It does not tile the point again, which could take as long as the timeout.
PointGroup host_failure_group(Hazard hazard, const Tally::Entry& entry, const Space& space);

/// Lists the strategies, warnings, failed runs, rejections and crashes of a sweep. Empty lists are left out.
std::vector<GroupList> groups_of(const Tally& tally, const Space& space, const RunOptions* run);

/// Returns text such as "Round on Ascend910B1: 512 points of N=1..512".
std::string sweep_title(const Space& space, std::span<const AxisText> axes);

Row interval_header(const Axis& axis);
Row interval_row(const Interval& interval, const Axis& axis);

/// Returns text such as "ub_overflow, failed run".
std::string problems_text(const PointStatistics& statistics);

/// Returns text such as "1..196", or a single value if the two are equal.
std::string range_text(const std::string& first, const std::string& last);

}  // namespace tilecalc::app
