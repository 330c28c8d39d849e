#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "lib/analysis/sweep/tiled_point.h"

namespace tilecalc {

/// What stays the same between two boundaries.
struct StrategyAndKey {
  std::string_view strategy{};  // empty if the case is rejected
  std::optional<uint64_t> key{};
  std::string_view path{};
  std::optional<Hazard> host_failure{};  // which sets a crash apart from the rejections beside it

  bool is_rejected() const { return strategy.empty(); }
  auto operator<=>(const StrategyAndKey&) const = default;
};

/// "hw_mode, key 11, route split_w", "rejected" or "host_crash"
std::string to_text(const StrategyAndKey& choice);

enum class RunState : uint8_t { kNotRun, kPassed, kFailed, kTooLarge };

/// What the summaries need of a point.
struct PointSummary {
  Point point{};
  StrategyAndKey choice{};
  int64_t size = 0;  // elements of the inputs
  int64_t block_dim = 0;
  Memory fullest = Memory::kUb;
  std::optional<double> fill{};  // of that memory; above 1 if it overflows. A plugin does not tell
  uint32_t hazards = 0;
  std::string_view rejection{};  // the pattern of the reason
  bool kept = true;              // by the filter
  RunState run = RunState::kNotRun;
  std::string failure{};  // of the run, or of a plugin's code

  /// By the elements of the inputs, and then by the codes.
  bool is_smaller_than(const PointSummary& other) const {
    return std::tie(size, point) < std::tie(other.size, other.point);
  }

  /// Overwrites all but `kept` and `run`.
  void measure(const TiledPoint& tiled);
};

// A set of hazards as a bit for each.
uint32_t hazard_bits(const Warnings& warnings);
std::vector<Hazard> hazards_in(uint32_t bits);
Names hazard_names(uint32_t bits);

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

/// The figures of several points.
struct PointStatistics {
  int64_t points = 0;
  int64_t unsound = 0;  // points that warn, or whose run fails
  uint32_t hazards = 0;
  bool has_failed_run = false;
  Extremes<int64_t> block_dim{};
  Extremes<double> fill{};
  Memory fullest = Memory::kUb;  // at the point that is fullest

  /// For a point that bisection found, and that is not one of the sweep's.
  void widen(const PointSummary& summary);
  void count(const PointSummary& summary);
};

}  // namespace tilecalc
