#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/analysis/sweep/tiled_point.h"

namespace tilecalc {

/// KEY=VALUE, where KEY is a valid key of a result, or `kWarningKey`.
struct Condition {
  static constexpr std::string_view kWarningKey = "warning";

  std::string key;
  std::string value;  // one, or several with commas between them
};

/// Keeps the points that meet every condition.
class Filter {
 public:
  /// It throws an error for a value that no point could have, where it can tell.
  Filter(std::span<const Condition> conditions, const Space& space);

  bool reads_run() const { return !on_run_.empty(); }
  bool keeps_tiling(const TiledPoint& tiled) const;
  bool keeps_run(const TiledPoint& tiled) const;

 private:
  using Test = std::function<bool(const TiledPoint&)>;

  std::vector<Test> on_tiling_;
  std::vector<Test> on_run_;
};

}  // namespace tilecalc
