#pragma once

#include <functional>
#include <string>

#include "app/common/options.h"
#include "app/sweep/options.h"

namespace tilecalc::app {

/// What `--json`, `--get`, `--csv`, `--cases` or `--cover` prints.
struct RowFormat {
  std::string header;

  /// A line, with its end. Any thread may call it. It is null if the output is the summary.
  std::function<std::string(const TiledPoint&)> row;
};

RowFormat row_format(const CaseOptions& options, const SweepOptions& sweep, const Space& space, bool runs);

}  // namespace tilecalc::app
