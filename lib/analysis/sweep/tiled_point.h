#pragma once

#include <functional>
#include <optional>
#include <string>

#include "lib/analysis/run/run.h"
#include "lib/analysis/sweep/space.h"

namespace tilecalc {

/// One thread's view of the point that it is at.
struct TiledPoint {
  const Space& space;
  Point point{};
  Case request{};
  Result result{};
  std::optional<RunReport> run{};
  bool was_tiled_ahead = false;  // ahead of the next `tile_case`

  /// Tiles the case at `point`.
  void tile_case();

  /// The result with its `point`. It is built at each call, and costs far more than the tiling.
  json::Value row(bool with_explanation = false) const;
};

/// One value of each point. Null stands for an absent key.
struct Column {
  std::string name;
  std::function<json::Value(const TiledPoint&)> read;
};

/// For a valid key of a result. The common ones are read without building the result's JSON.
Column column_at(const std::string& key, const Space& space);

}  // namespace tilecalc
