#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/analysis/columns.h"
#include "lib/analysis/run/run.h"
#include "lib/analysis/sweep/space.h"
#include "lib/model/explanation.h"

namespace tilecalc {

/// A point with its case and its result. A thread reuses one of these from point to point.
struct TiledPoint {
  const Space& space;
  Point point{};
  Case request{};
  Result result{};
  std::optional<RunReport> run{};
  std::optional<Explanation> explanation{};
  bool was_tiled_ahead = false;            // `request` and `result` are already this point's, so `tile_case` keeps them
  std::vector<std::string> last_values{};  // for `Filter`: the value that each condition last noted from this thread

  /// Fills in `request` for `point`, and tiles it.
  void tile_case();

  /// Explains the result, which the view and the row then show. It returns null if there is no estimated time.
  const Estimate* estimate();

  /// The view is valid until the point changes.
  ResultView view() const;

  /// Returns the result as JSON, with a `point` key if there are axes.
  json::Value row() const;

  /// Throws an error that names the point.
  [[noreturn]] void fail_here(const Error& error) const;
};

/// Returns the column for a valid key of a result, which may be under `point`.
Column column_at(const std::string& key, const Space& space);

}  // namespace tilecalc
