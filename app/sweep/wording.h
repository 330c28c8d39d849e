#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/common/shared_flags.h"
#include "app/common/text_layout.h"
#include "lib/analysis/sweep/sweep.h"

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

/// Returns text such as "ub_overflow in hw_mode". A rejected point has no strategy to name.
std::string warning_label(const Tally::WarningKind& kind);

std::vector<PointGroup> assertion_groups(const Tally& tally, const Space& space, const Assertions& assertions,
                                         const RunOptions* run);

/// Lists the strategies, warnings, failed runs, rejections, crashes and false assertions of a sweep. Empty lists are
/// left out.
std::vector<GroupList> groups_of(const Tally& tally, const Space& space, const Assertions& assertions,
                                 const RunOptions* run);

/// Returns text such as "Round x=N:float16 on Ascend910B1: 512 points of N=1..512 --where block_dim=1".
std::string sweep_title(const Sweep& sweep, const CaseOptions& options);

/// Returns what a reader must know before trusting the summary: that a plan is a model, and which values were skipped.
std::vector<std::string> caveats_of(const Space& space, const Tally& tally);

/// Makes the rows of the table of intervals along one axis.
class IntervalWording {
 public:
  /// `is_shard` says that the sweep takes only some of the axis's values.
  IntervalWording(const Axis& axis, bool is_shard) : axis_(axis), is_shard_(is_shard) {}

  Row header() const;
  Row row(const Interval& interval) const;

 private:
  bool skips_values() const { return axis_.has_gaps() || (is_shard_ && axis_.is_continuous()); }
  std::string tried_text(const Interval& interval) const;

  const Axis& axis_;
  bool is_shard_;
};

Row interval_header(const Axis& axis);
Row interval_row(const Interval& interval, const Axis& axis);

/// Names the values at some consecutive positions of an axis, as in "1..9:4" or "float16 or float32".
std::string piece_text(const Axis& axis, Range positions);

/// Returns text such as "ub_overflow, failed run".
std::string problems_text(const PointStatistics& statistics);

/// Returns text such as "1..196", or a single value if the two are equal.
std::string range_text(const std::string& first, const std::string& last);

/// Gives the range of the estimates, and the steepest cliff.
std::vector<std::string> estimate_notes(const Cliffs& cliffs, const Space& space);

}  // namespace tilecalc::app
