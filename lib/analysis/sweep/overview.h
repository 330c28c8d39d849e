#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/analysis/sweep/boundaries.h"
#include "lib/analysis/sweep/cliffs.h"
#include "lib/analysis/sweep/grid.h"

namespace tilecalc {

/// Counts the points of each strategy and key, warning, rejection and failure, and keeps the smallest point of each.
class Tally {
 public:
  struct Entry {
    int64_t points = 0;
    PointSummary smallest{};
    int64_t rank = 0;  // the order of first appearance
  };

  /// A listing has its entries in the order of their first appearance.
  template <class Kind>
  using Listing = std::vector<std::pair<Kind, const Entry*>>;

  using WarningKind = std::pair<Hazard, std::string_view>;  // a hazard and the strategy that has it

  void count(const PointSummary& summary);

  /// Takes a point that bisection found between two of the sweep's own. It is not counted, but it may be the smallest.
  void offer(const PointSummary& summary) {
    if (summary.kept) add(summary, 0);
  }

  Listing<StrategyAndKey> choices() const { return listing(choices_); }  // of accepted points
  Listing<WarningKind> warnings() const { return listing(warnings_); }
  Listing<std::string_view> rejections() const { return listing(rejections_); }

  /// Lists the runs' problems by `LineProblem::kind`, and by strategy the failed runs that have no such problem.
  Listing<std::string> line_problems(bool failing) const { return listing(failing ? failing_lines_ : warning_lines_); }
  Listing<std::string_view> failed_runs() const { return listing(failed_runs_); }

  /// Each kind is the position of an assertion.
  Listing<size_t> false_assertions() const { return listing(false_assertions_); }
  Listing<size_t> undecided_assertions() const { return listing(undecided_assertions_); }
  const AssertionCounts& assertion_counts() const { return assertion_counts_; }

  /// Lists crashes and timeouts by hazard and pattern of the reason. These points are in no other listing.
  Listing<WarningKind> host_failures() const { return listing(host_failures_); }

  const PointStatistics& all() const { return all_; }
  int64_t models() const { return models_; }  // points whose result is a model, and not CANN's own
  int64_t in_state(RunState state) const { return runs_[static_cast<size_t>(state)]; }

 private:
  void add(const PointSummary& summary, int64_t weight);

  template <class Kind>
  static Listing<Kind> listing(const std::map<Kind, Entry>& entries) {
    Listing<Kind> listed(entries.size());
    for (const auto& [kind, entry] : entries) listed[entry.rank] = {kind, &entry};
    return listed;
  }

  PointStatistics all_;
  int64_t models_ = 0;
  std::array<int64_t, 4> runs_{};
  std::map<StrategyAndKey, Entry> choices_;
  std::map<WarningKind, Entry> warnings_;
  std::map<std::string_view, Entry> rejections_;
  std::map<std::string_view, Entry> failed_runs_;
  std::map<std::string, Entry> failing_lines_;
  std::map<std::string, Entry> warning_lines_;
  std::map<WarningKind, Entry> host_failures_;
  std::map<size_t, Entry> false_assertions_;
  std::map<size_t, Entry> undecided_assertions_;
  AssertionCounts assertion_counts_;
};

/// Everything that is gathered from the points of one sweep. Only `points` grows with their number.
struct Overview {
  Tally tally{};
  std::optional<IntervalFinder> intervals{};          // present after `Sweep::find_intervals`
  std::vector<Grid> maps{};                           // one for each resolution that the caller wants
  std::optional<std::vector<PointSummary>> points{};  // every kept point, if the caller wants them
  std::optional<Cliffs> cliffs{};                     // present if the points are estimated

  /// Takes the sweep's points in their order, whether the filter keeps them or not.
  void add(int64_t ordinal, const PointSummary& summary) {
    if (intervals) intervals->add(summary);
    if (!summary.kept) return;
    tally.count(summary);
    if (points) points->push_back(summary);
    const bool is_after_cliff = cliffs && cliffs->add(ordinal, summary);
    for (Grid& map : maps) map.count(ordinal, summary, is_after_cliff);
  }
};

}  // namespace tilecalc
