#pragma once

#include <map>
#include <optional>
#include <string>

#include "lib/model/outline.h"
#include "lib/timing/figures.h"

namespace tilecalc::test {

/// A row of a table of device timings: its cells by column, and the items of `shapes` and `tiling` by their names.
using TimingRow = std::map<std::string, std::string, std::less<>>;

struct TimedKernel {
  Outline outline;
  int64_t cores;
};

/// Outlines the kernel that a row describes, if the row says enough for that.
std::optional<TimedKernel> kernel_of(const TimingRow& row, const timing::Figures& figures);

}  // namespace tilecalc::test
