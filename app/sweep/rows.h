#pragma once

#include <string>

#include "app/common/shared_flags.h"
#include "lib/analysis/sweep/sweep.h"

namespace tilecalc::app {

struct RowOptions {
  bool cases = false;  // `--cases` or `--cover`
  std::vector<std::string> pinned;
};

/// What `--json`, `--get`, `--csv`, `--cases` or `--cover` prints.
struct RowFormat {
  std::string header;

  /// Makes a point's line, with its newline. Any thread may call it. It is null if the summary is printed instead.
  Sweep::MakeRow row;
};

RowFormat row_format(const CaseOptions& options, const RowOptions& rows, const Space& space, const SweepOptions& sweep);

}  // namespace tilecalc::app
