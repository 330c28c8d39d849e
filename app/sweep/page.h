#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/sweep/findings.h"
#include "lib/analysis/sweep/grid.h"

namespace tilecalc::app {

/// A cell takes about 50 bytes of the page, so these keep it under 5 MB however many points there are.
inline constexpr Grid::Limits kPageMapLimits{.columns = 1024, .rows = 128, .cells = 50000};
inline constexpr size_t kMostIntervalsOnPage = 200;

/// Draws every section's pictures.
std::string_view sweep_script();

/// The content of one case's section. `intervals` are the first of `interval_count`, and each of `notes` is text.
std::string sweep_html(const Grid& grid, std::span<const Interval> intervals, int64_t interval_count,
                       const std::vector<FindingList>& findings, const std::vector<std::string>& notes);

}  // namespace tilecalc::app
