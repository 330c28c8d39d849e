#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/analysis/sweep/tiled_point.h"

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

}  // namespace tilecalc
