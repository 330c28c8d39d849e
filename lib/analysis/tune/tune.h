#pragma once

#include <chrono>

#include "lib/analysis/sweep/axis.h"
#include "lib/analysis/tune/moves.h"

namespace tilecalc {

struct TuneOptions {
  std::vector<AxisText> axes{};  // without any, it chooses its own
  int64_t max_points = 100'000;
  std::optional<int64_t> top{};
  std::optional<std::chrono::duration<double>> time_limit{};
  RunOptions run{};
};

/// A place in the ranking.
struct RankedTiling {
  Settings point;
  const Candidate* candidate;
  double speedup;

  bool is_recommended() const { return speedup > 1 + kEstimateNoise; }
};

/// Searches the tilings of one case, and runs the best.
class Tuner {
 public:
  /// It throws an error if an axis is wrong, or if the case's own tiling has no estimate.
  Tuner(const Case& request, const TuneOptions& options, Threads& threads);

  const Candidate& own() const { return own_; }

  /// Each has passed a run. The best is first.
  const std::vector<RankedTiling>& ranking() const { return ranking_; }

  int64_t tried() const { return tried_; }
  int64_t unsound() const { return unsound_; }

  /// Sentences on what was left out or cut short.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Entry = std::pair<Settings, Candidate*>;

  bool has_time(double share_of_limit) const;
  void walk_axes(const std::vector<Axis>& axes);
  void descend();
  Candidate* best_step(const Moves& moves, const std::vector<Move>& choices, Candidate& from);
  void run_best();

  const TuneOptions& options_;
  Threads& threads_;
  Clock::time_point start_ = Clock::now();
  Candidates candidates_;
  Candidate& own_;
  std::vector<Entry> entries_;  // the points of the axes, or else the steps of the search that have gained
  std::vector<RankedTiling> ranking_;
  std::vector<std::string> notes_;
  int64_t tried_ = 0;
  int64_t unsound_ = 0;
};

}  // namespace tilecalc
