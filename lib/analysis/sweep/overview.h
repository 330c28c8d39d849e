#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/analysis/sweep/boundaries.h"
#include "lib/analysis/sweep/grid.h"

namespace tilecalc {

/// Counts the points of each kind, and keeps the smallest.
class Tally {
 public:
  struct Entry {
    int64_t points = 0;
    PointSummary smallest{};
    int64_t rank = 0;  // by first appearance
  };

  /// Entries in the order of their first appearance.
  template <class Kind>
  using Listing = std::vector<std::pair<Kind, const Entry*>>;

  using WarningKind = std::pair<Hazard, std::string_view>;  // with the strategy

  void count(const PointSummary& summary);

  /// For a point that bisection found: it is not counted, and may be the smallest.
  void offer(const PointSummary& summary) { add(summary, 0); }

  Listing<StrategyAndKey> choices() const { return listing(choices_); }  // that are not rejected
  Listing<WarningKind> warnings() const { return listing(warnings_); }
  Listing<std::string_view> rejections() const { return listing(rejections_); }
  Listing<std::string_view> failed_runs() const { return listing(failed_runs_); }  // by strategy

  /// By the kind of reason. These points are in no other listing.
  Listing<WarningKind> host_failures() const { return listing(host_failures_); }

  const PointStatistics& all() const { return all_; }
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
  std::array<int64_t, 4> runs_{};
  std::map<StrategyAndKey, Entry> choices_;
  std::map<WarningKind, Entry> warnings_;
  std::map<std::string_view, Entry> rejections_;
  std::map<std::string_view, Entry> failed_runs_;
  std::map<WarningKind, Entry> host_failures_;
};

/// All that is gathered from the points of one sweep. Its memory does not grow with their number.
struct Overview {
  Tally tally{};
  std::optional<IntervalFinder> intervals{};          // if at most one axis moves, and someone wants its intervals
  std::vector<Grid> maps{};                           // one for each resolution that someone wants
  std::optional<std::vector<PointSummary>> points{};  // every kept point, if someone wants them

  /// Takes the sweep's points in their order, whether the filter keeps them or not.
  void add(int64_t ordinal, const PointSummary& summary) {
    if (intervals) intervals->add(summary);
    if (!summary.kept) return;
    tally.count(summary);
    if (points) points->push_back(summary);
    for (Grid& map : maps) map.count(ordinal, summary);
  }

  /// Takes a point that bisection found between two of the sweep's own. It is not counted, but it may be the smallest.
  void add_between(const PointSummary& summary) {
    if (summary.kept) tally.offer(summary);
  }
};

}  // namespace tilecalc
