#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lib/analysis/run/run.h"
#include "lib/analysis/sweep/space.h"

namespace tilecalc {

/// A point with its case and its result. A thread reuses one of these from point to point.
struct TiledPoint {
  const Space& space;
  Point point{};
  Case request{};
  Result result{};
  std::optional<RunReport> run{};
  bool was_tiled_ahead = false;            // `request` and `result` are already this point's, so `tile_case` keeps them
  std::vector<std::string> last_values{};  // for `Filter`: the value that each condition last noted from this thread

  /// Fills in `request` for `point`, and tiles it.
  void tile_case();

  /// Returns the result as JSON, with a `point` key. Each call builds it anew, at far more cost than the tiling.
  json::Value row(bool with_explanation = false) const;
};

/// Reads one value from each point, for a table or a filter. It gives null where the result has no such key.
struct Column {
  std::string name;
  std::function<json::Value(const TiledPoint&)> read;
};

/// Returns the column for a valid key of a result. The common keys are read without building the result's JSON.
Column column_at(const std::string& key, const Space& space);

}  // namespace tilecalc
