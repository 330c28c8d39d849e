#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/analysis/sweep/point_summary.h"

namespace tilecalc {

/// The KEY=VALUE of a `--where`. KEY is a valid key of a result, or `kWarningKey`.
struct Condition {
  static constexpr std::string_view kWarningKey = "warning";

  std::string key;
  std::string value;  // one, or several with commas between them
};

/// Keeps the points that meet every condition.
class Filter {
 public:
  /// Throws an error for a value that no point could have, such as an unknown strategy, where that can be told.
  Filter(std::span<const Condition> conditions, const Space& space);

  bool reads_run() const { return !on_run_.empty(); }
  bool keeps_tiling(const TiledPoint& tiled) const { return passes(on_tiling_, tiled); }
  bool keeps_run(const TiledPoint& tiled) const { return passes(on_run_, tiled); }

 private:
  using Test = std::function<bool(const TiledPoint&)>;

  static bool passes(const std::vector<Test>& tests, const TiledPoint& tiled);

  std::vector<Test> on_tiling_;
  std::vector<Test> on_run_;
};

/// Tiles the points of a space, filters them and runs them.
class Evaluator {
 public:
  Evaluator(Filter filter, std::optional<RunOptions> run_options, Threads& threads)
      : filter_(std::move(filter)), run_options_(std::move(run_options)), threads_(threads) {}

  /// Returns true if points are run. Only one thread may then evaluate them, because a run takes all the threads.
  bool runs() const { return run_options_.has_value(); }

  // Each of these tiles the case at `tiled.point`, and overwrites `summary`.
  static void tile_only(TiledPoint& tiled, PointSummary& summary);
  /// Applies the filter too. It runs the point only if the filter asks about the run.
  void tile_and_filter(TiledPoint& tiled, PointSummary& summary) const;
  /// Applies the filter, and runs each point that it keeps if runs were asked for.
  void evaluate(TiledPoint& tiled, PointSummary& summary) const;

 private:
  void execute(TiledPoint& tiled, PointSummary& summary) const;

  Filter filter_;
  std::optional<RunOptions> run_options_;
  Threads& threads_;
};

}  // namespace tilecalc
