#pragma once

#include <string>
#include <vector>

#include "app/common/console.h"
#include "app/sweep/findings.h"
#include "lib/analysis/sweep/grid.h"

namespace tilecalc::app {

inline constexpr Grid::Limits kTextMapLimits{.columns = 80, .rows = 25, .cells = 2000};

/// Prints intervals in aligned columns. It holds a screenful at most, so a longer table is aligned in parts.
class IntervalTable {
 public:
  IntervalTable(const Axis& axis, Console& console) : axis_(axis), console_(console) {}

  void add(const Interval& interval);
  void flush();

 private:
  const Axis& axis_;
  Console& console_;
  std::vector<Row> rows_;
};

/// A letter for each cell, and a legend.
std::string map_text(const Grid& grid, const Console& console);

std::string findings_text(const std::vector<FindingList>& lists, const Console& console);

}  // namespace tilecalc::app
