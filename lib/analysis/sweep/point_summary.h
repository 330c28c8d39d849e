#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "lib/analysis/assertions.h"
#include "lib/analysis/hazard_bits.h"
#include "lib/analysis/sweep/tiled_point.h"

namespace tilecalc {

/// What the operator chose at a point. It stays the same between two boundaries.
struct StrategyAndKey {
  std::string_view strategy{};  // empty if the case is rejected
  std::optional<uint64_t> key{};
  std::string_view path{};               // the route's path, if there is a route
  std::optional<Hazard> host_failure{};  // sets a crash or a timeout apart from the rejections beside it

  bool is_rejected() const { return strategy.empty(); }
  auto operator<=>(const StrategyAndKey&) const = default;
};

/// Returns text such as "hw_mode, key 11, route split_w", "rejected" or "host_crash".
std::string to_text(const StrategyAndKey& choice);

enum class RunState : uint8_t { kNotRun, kPassed, kFailed, kTooLarge };

/// A problem of a run that has a line of source.
struct LineProblem {
  std::string kind;  // as in "pipe_race at add.cpp:42"
  std::string text;
  bool fails;
};

/// The few facts about a point that a sweep's overview needs. It outlives the point's case and result.
struct PointSummary {
  Point point{};
  StrategyAndKey choice{};
  int64_t size = 0;  // elements of the inputs
  int64_t block_dim = 0;
  Memory fullest = Memory::kUb;
  std::optional<double> fill{};      // the fraction of `fullest` in use; absent if the operator states no buffers
  std::optional<double> estimate{};  // in microseconds, if the sweep asks for it
  bool is_estimate_checked = false;
  uint64_t hazards = 0;          // from `hazard_bits`
  std::string_view rejection{};  // the pattern of the reason
  bool is_model = false;
  bool kept = true;  // false if the filter drops the point
  RunState run = RunState::kNotRun;
  std::string failure{};  // why the run failed, or why the operator's code crashed or timed out
  AssertionOutcome assertions{};
  std::vector<std::string> false_values{};  // of each false assertion, if the point was run and so is slow to try again
  std::vector<LineProblem> line_problems{};  // apart from notes

  /// Orders points by the elements of their inputs, and then by their place on each axis.
  bool is_smaller_than(const PointSummary& other) const {
    return std::tie(size, point) < std::tie(other.size, other.point);
  }

  /// Fills in this summary from a tiled point. The caller sets `kept` and `run`.
  void measure(const TiledPoint& tiled);
  void measure_run(const RunReport& report);
};

/// Counts the elements of a case's inputs, which is its size wherever the smallest case is wanted.
int64_t input_elements(const Case& request);

/// Leaves out the harmless hazard, and also crashes and timeouts, which a map shows in place of a strategy.
constexpr uint64_t harmful_among(uint64_t bits) {
  return bits & ~(bit_of(kHarmlessHazard) | bit_of(Hazard::kHostCrash) | bit_of(Hazard::kHostTimeout));
}

template <class T>
struct Extremes {
  T least = std::numeric_limits<T>::max();
  T most = std::numeric_limits<T>::lowest();

  bool is_empty() const { return most < least; }
  void include(T value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

/// The counts and extremes of a group of points, such as an interval or a cell of a grid.
struct PointStatistics {
  int64_t points = 0;
  int64_t unsound = 0;  // points that warn, or whose run or assertion fails
  uint64_t hazards = 0;
  bool has_failed_run = false;
  bool has_false_assertion = false;
  Extremes<int64_t> block_dim{};
  Extremes<double> fill{};
  Memory fullest = Memory::kUb;  // at the point that is fullest

  /// Includes a point's problems and extremes without counting it, as is right for a point that bisection found.
  void widen(const PointSummary& summary);
  void count(const PointSummary& summary);
};

}  // namespace tilecalc
