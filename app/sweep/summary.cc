#include "app/sweep/summary.h"

#include <utility>

namespace tilecalc::app {
namespace {

/// A sweep of at most this many points lists each point's result, and not only the intervals.
constexpr int64_t kMostListedPoints = 24;

std::string points_text(const std::vector<PointSummary>& points, size_t axis, const Space& space) {
  std::vector<Row> rows = {interval_header(space.axes()[axis])};
  for (const PointSummary& summary : points) {
    Interval alone{.first = summary.point[axis], .last = summary.point[axis], .choice = summary.choice};
    alone.statistics.count(summary);
    rows.push_back(interval_row(alone, space.axes()[axis]));
  }
  return table_text(rows, "  ");
}

}  // namespace

// The page's grid is the first of the overview's maps, and the text's grid is the last.
Summary::Summary(Sweep& sweep, std::string title, Console* console, Page* page)
    : space_(sweep.space()), overview_(sweep.overview()), title_(std::move(title)), console_(console), page_(page) {
  const std::vector<size_t> moving = space_.moving_axes();
  const size_t axis = moving.empty() ? 0 : moving.front();
  if (page != nullptr) overview_.maps.emplace_back(space_, kPageMapLimits);
  if (moving.size() <= 1 && (console != nullptr || page != nullptr)) {
    sweep.find_intervals(axis, [this](const Interval& interval) { take(interval); });
  }
  if (console == nullptr) return;
  console->print(console->styled(Style::kHeading, title_) + '\n');
  if (moving.size() > 1) {
    overview_.maps.emplace_back(space_, kTextMapLimits);
    return;
  }
  table_.emplace(space_.axes()[axis], *console);
  if (!moving.empty() && space_.axes()[axis].is_continuous() && space_.size() <= kMostListedPoints) {
    overview_.points.emplace();
  }
}

void Summary::finish(std::vector<std::string> notes, const RunOptions* run) {
  if (console_ == nullptr && page_ == nullptr) return;
  const std::vector<size_t> moving = space_.moving_axes();
  if (moving.size() == 1 && space_.axes()[moving.front()].has_gaps()) {
    notes.emplace_back("Between the given values, only a boundary that their two results reveal is looked for.");
  }
  const std::vector<GroupList> groups = groups_of(overview_.tally, space_, run);
  if (page_ != nullptr) {
    page_->add_section(title_, sweep_html(overview_.maps.front(), first_intervals_, interval_count_, groups, notes));
  }
  if (console_ == nullptr) return;

  if (table_) table_->flush();
  if (overview_.points && !overview_.points->empty()) {
    console_->print(fmt::format("\n{}\n{}", console_->styled(Style::kHeading, "Points"),
                                points_text(*overview_.points, moving.front(), space_)));
  }
  if (!table_ && overview_.tally.all().points > 0) console_->print(map_text(overview_.maps.back(), *console_));
  console_->print(groups_text(groups, *console_));
  if (!notes.empty()) console_->print(fmt::format("\n{}\n", join(notes, "\n")));
}

void Summary::take(const Interval& interval) {
  if (table_) table_->add(interval);
  if (std::cmp_less_equal(++interval_count_, kMostIntervalsOnPage)) first_intervals_.push_back(interval);
}

}  // namespace tilecalc::app
