#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/common/shared_flags.h"
#include "app/sweep/wording.h"

namespace tilecalc::app {

inline constexpr Grid::Limits kTextMapLimits{.columns = 80, .rows = 25, .cells = 2000};

/// Prints intervals in aligned columns. It holds one screenful at most, so a longer table is aligned in sections.
class IntervalTable {
 public:
  IntervalTable(Row header, Console& console) : header_(std::move(header)), console_(console) {}

  void add(Row row);
  void flush();

 private:
  Row header_;
  Console& console_;
  std::vector<Row> rows_;
};

/// Draws the grid with a letter for each cell's strategy and key, and adds a legend.
std::string map_text(const Grid& grid, const Console& console);

std::string groups_text(const std::vector<GroupList>& lists, const Console& console);

/// A cell takes about 50 bytes, so these limits keep the page under 5 MB however many points there are.
inline constexpr Grid::Limits kPageMapLimits{.columns = 1024, .rows = 128, .cells = 50000};
inline constexpr size_t kMostListedOnPage = 200;  // of the intervals, and of each list of groups

/// Returns the JavaScript that draws the pictures of every section.
std::string_view sweep_script();

/// Returns the elements that hold what that script draws for one case. `run` is null unless points were run.
std::string page_data(const Grid& grid, const CaseOptions& options, const RunOptions* run);

/// Returns one case's section of the page. `intervals` has a header, and then the first of `interval_count` rows.
/// `notes` are plain text.
std::string sweep_html(std::string_view data, std::span<const Row> intervals, int64_t interval_count,
                       const std::vector<GroupList>& groups, const std::vector<std::string>& notes);

}  // namespace tilecalc::app
