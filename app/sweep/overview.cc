#include "app/sweep/overview.h"

#include <utility>

#include "app/sweep/page.h"

namespace tilecalc::app {
namespace {

constexpr int64_t kMostListedPoints = 24;

/// So that a what-if over a few values shows each answer, and not only their range.
std::string points_text(const std::vector<PointSummary>& summaries, size_t axis, const Space& space) {
  std::vector<Row> rows = {interval_header(space.axes()[axis])};
  for (const PointSummary& summary : summaries) {
    Interval alone{.first = summary.point[axis], .last = summary.point[axis], .choice = summary.choice};
    alone.statistics.count(summary);
    rows.push_back(interval_row(alone, space.axes()[axis]));
  }
  return table_text(rows, "  ");
}

}  // namespace

Overview::Overview(const Space& space, const Evaluator& evaluator, std::string title, Console* console, Page* page)
    : space_(space), evaluator_(evaluator), title_(std::move(title)), console_(console), page_(page) {
  if (page != nullptr) page_map_.emplace(space, kPageMapLimits);
  const std::vector<size_t> moving = space.moving_axes();
  const size_t axis = moving.empty() ? 0 : moving.front();
  if (moving.size() <= 1 && (console != nullptr || page != nullptr)) {
    finder_.emplace(
        space, axis, [this](const Point& point) { return summary_between(point); },
        [this](const Interval& interval) { take(interval); });
  }
  if (console == nullptr) return;
  console->print(console->styled(Style::kHeading, title_) + '\n');
  if (finder_) {
    table_.emplace(space.axes()[axis], *console);
  } else {
    text_map_.emplace(space, kTextMapLimits);
  }
}

void Overview::add(int64_t ordinal, const PointSummary& summary) {
  if (finder_) finder_->add(summary);
  if (!summary.kept) return;
  tally_.count(summary);
  if (table_ && space_.size() <= kMostListedPoints) few_points_.push_back(summary);
  if (text_map_) text_map_->count(ordinal, summary);
  if (page_map_) page_map_->count(ordinal, summary);
}

void Overview::add_between(const PointSummary& summary) {
  if (summary.kept) tally_.offer(summary);
}

void Overview::finish(std::vector<std::string> notes, const RunOptions* run) {
  if (console_ == nullptr && page_ == nullptr) return;
  if (finder_) finder_->close();
  const std::vector<size_t> moving = space_.moving_axes();
  const Axis* lone_axis = moving.size() == 1 ? &space_.axes()[moving.front()] : nullptr;
  if (lone_axis != nullptr && lone_axis->has_gaps()) {
    notes.emplace_back("Between the given values, only a boundary that their two results reveal is looked for.");
  }
  const std::vector<FindingList> findings = findings_of(tally_, space_, run);
  if (page_map_) page_->add_section(title_, sweep_html(*page_map_, first_intervals_, interval_count_, findings, notes));
  if (console_ == nullptr) return;
  if (table_) table_->flush();
  if (!few_points_.empty() && lone_axis != nullptr && lone_axis->is_continuous()) {
    console_->print(fmt::format("\n{}\n{}", console_->styled(Style::kHeading, "Points"),
                                points_text(few_points_, moving.front(), space_)));
  }
  if (text_map_ && tally_.all().points > 0) console_->print(map_text(*text_map_, *console_));
  console_->print(findings_text(findings, *console_));
  if (!notes.empty()) console_->print(fmt::format("\n{}\n", join(notes, "\n")));
}

PointSummary Overview::summary_between(const Point& point) {
  TiledPoint tiled{.space = space_, .point = point};
  PointSummary summary;
  evaluator_.place(tiled, summary);
  add_between(summary);
  return summary;
}

void Overview::take(const Interval& interval) {
  if (table_) table_->add(interval);
  if (std::cmp_less_equal(++interval_count_, kMostIntervalsOnPage)) first_intervals_.push_back(interval);
}

}  // namespace tilecalc::app
