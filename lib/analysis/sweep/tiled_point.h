#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "lib/analysis/run/run.h"
#include "lib/analysis/sweep/space.h"
#include "lib/base/json/value.h"

namespace tilecalc {

/// One thread's view of the point that it is at.
struct TiledPoint {
  const Space& space;
  Point point{};
  Case request{};
  Result result{};
  std::optional<RunReport> run{};
  bool is_tiled = false;  // ahead of the next `arrive`

  /// Tiles the case at `point`.
  void arrive();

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
