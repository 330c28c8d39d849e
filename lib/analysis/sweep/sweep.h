#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lib/analysis/sweep/overview.h"
#include "lib/analysis/sweep/stream.h"

namespace tilecalc {

struct SweepOptions {
  std::vector<AxisText> axes;
  std::vector<Condition> conditions;
  std::vector<Predicate> assertions;
  bool cover = false;  // rows are made only at boundaries, and for the smallest case of each key
  bool estimates = false;
  int64_t max_points = kDefaultMaxPoints;
  Shard shard;
  std::optional<RunOptions> run;  // present if the points are executed too
};

class Sweep {
 public:
  /// Makes the line that is printed for a point. Any thread may call it.
  using MakeRow = std::function<std::string(const TiledPoint&, const std::vector<FailedAssertion>&)>;

  struct Listener {
    MakeRow make_row;                                   // null if no rows are wanted
    std::function<void(const std::string&)> take_rows;  // in the order of the points
    std::function<void(int64_t done)> round_done;
  };

  /// Reads the case, and throws an error for anything that is wrong with all its points. `earlier_points` is the number
  /// of points in the cases before this one, which sharding needs.
  Sweep(const CaseText& text, CaseReader& reader, const SweepOptions& options, int64_t earlier_points,
        Threads& threads);
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;

  const Space& space() const { return space_; }
  const SweepOptions& options() const { return options_; }
  const Assertions& assertions() const { return assertions_; }
  const Filter& filter() const { return filter_; }

  /// Returns how many of the points belong to this shard.
  int64_t size() const { return stream_.size(); }

  /// Before `run`, the caller may add maps to the overview or ask it to keep the points. Afterwards it holds them.
  Overview& overview() { return overview_; }

  /// Makes `run` report the intervals along this axis, which must be the only one that moves.
  void find_intervals(size_t axis, IntervalFinder::Report report);

  /// Evaluates the points, and returns how many were done. That is less than `size` if the threads were told to stop.
  int64_t run(const Listener& listener);

 private:
  /// What a thread produces for one point.
  struct PointOutput {
    PointSummary summary;
    std::string rows;  // the lines to print: those of `between`, and then the point's own
    bool has_own_row = false;
    std::vector<PointSummary> between;  // under `--cover`, the boundary points that bisection found before this one
  };

  void produce(int64_t ordinal, TiledPoint& tiled, const MakeRow& make_row, PointOutput& output) const;
  std::string row_at(TiledPoint& tiled, const MakeRow& make_row, PointSummary& summary) const;
  std::vector<FailedAssertion> test_assertions(const TiledPoint& tiled, bool describes, PointSummary& summary) const;

  const SweepOptions& options_;
  Threads& threads_;
  Assertions assertions_;
  Space space_;
  Filter filter_;
  Evaluator evaluator_;
  Stream stream_;
  Overview overview_;
};

}  // namespace tilecalc
