#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/sweep/wording.h"

namespace tilecalc::app {

inline constexpr Grid::Limits kTextMapLimits{.columns = 80, .rows = 25, .cells = 2000};

/// Prints intervals in aligned columns. It holds one screenful at most, so a longer table is aligned in sections.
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

/// Draws the grid with a letter for each cell's strategy and key, and adds a legend.
std::string map_text(const Grid& grid, const Console& console);

std::string groups_text(const std::vector<GroupList>& lists, const Console& console);

/// A cell takes about 50 bytes, so these limits keep the page under 5 MB however many points there are.
inline constexpr Grid::Limits kPageMapLimits{.columns = 1024, .rows = 128, .cells = 50000};
inline constexpr size_t kMostIntervalsOnPage = 200;

/// Returns the JavaScript that draws the pictures of every section.
std::string_view sweep_script();

/// Returns one case's section of the page. `intervals` are the first of `interval_count`. `notes` are plain text.
std::string sweep_html(const Grid& grid, std::span<const Interval> intervals, int64_t interval_count,
                       const std::vector<GroupList>& groups, const std::vector<std::string>& notes);

}  // namespace tilecalc::app
