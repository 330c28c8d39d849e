#include "app/sweep/summary.h"

#include <utility>

#include "app/common/estimate_text.h"

namespace tilecalc::app {
namespace {

/// A sweep of at most this many points lists each point's result, and not only the intervals.
constexpr int64_t kMostListedPoints = 24;

std::string points_text(const std::vector<PointSummary>& points, size_t axis, const Space& space, bool has_estimates) {
  std::vector<Row> rows = {interval_header(space.axes()[axis])};
  if (has_estimates) rows.back().insert(rows.back().begin() + 1, "estimate");
  for (const PointSummary& summary : points) {
    Interval alone{.first = summary.point[axis], .last = summary.point[axis], .choice = summary.choice};
    alone.statistics.count(summary);
    rows.push_back(interval_row(alone, space.axes()[axis]));
    if (has_estimates) {
      rows.back().insert(rows.back().begin() + 1, summary.estimate ? time_text(*summary.estimate) : "");
    }
  }
  return table_text(rows, "  ");
}

}  // namespace

// The page's grid is the first of the overview's maps, and the text's grid is the last.
Summary::Summary(Sweep& sweep, const CaseOptions& options, Console* console, Page* page)
    : space_(sweep.space()),
      assertions_(sweep.assertions()),
      overview_(sweep.overview()),
      options_(options),
      console_(console),
      page_(page) {
  if (console == nullptr && page == nullptr) return;
  title_ = sweep_title(sweep, options);
  const std::vector<size_t> moving = space_.moving_axes();
  const size_t axis = moving.empty() ? 0 : moving.front();
  if (page != nullptr) overview_.maps.emplace_back(space_, kPageMapLimits);
  const IntervalWording wording(space_.axes()[axis], sweep.options().shard.count > 1);
  if (moving.size() <= 1) {
    page_table_ = {wording.header()};
    sweep.find_intervals(axis, [this, wording](const Interval& interval) { take(wording, interval); });
  }
  if (console == nullptr) return;
  console->print(console->styled(Style::kHeading, title_) + '\n');
  if (moving.size() > 1) {
    overview_.maps.emplace_back(space_, kTextMapLimits);
    return;
  }
  table_.emplace(wording.header(), *console);
  if (!moving.empty() && space_.axes()[axis].is_continuous() && space_.size() <= kMostListedPoints) {
    overview_.points.emplace();
  }
}

void Summary::finish(const std::vector<std::string>& notes, const RunOptions* run) {
  if (console_ == nullptr && page_ == nullptr) return;
  const std::vector<std::string> caveats = caveats_of(space_, overview_.tally);
  const std::vector<GroupList> groups = groups_of(overview_.tally, space_, assertions_, run);
  if (page_ != nullptr) {
    std::vector<std::string> sentences = caveats;
    sentences.insert(sentences.end(), notes.begin(), notes.end());
    page_->add_section(title_, sweep_html(page_data(overview_.maps.front(), options_, run), page_table_,
                                          interval_count_, groups, sentences));
  }
  if (console_ == nullptr) return;

  if (table_) table_->flush();
  if (overview_.points && !overview_.points->empty()) {
    console_->print(fmt::format(
        "\n{}\n{}", console_->styled(Style::kHeading, "Points"),
        points_text(*overview_.points, space_.moving_axes().front(), space_, overview_.cliffs.has_value())));
  }
  if (!table_ && overview_.tally.all().points > 0) console_->print(map_text(overview_.maps.back(), *console_));
  if (!caveats.empty()) console_->print(fmt::format("\n{}\n", join(caveats, "\n")));
  console_->print(groups_text(groups, *console_));
  if (!notes.empty()) console_->print(fmt::format("\n{}\n", join(notes, "\n")));
}

void Summary::take(const IntervalWording& wording, const Interval& interval) {
  if (table_) table_->add(wording.row(interval));
  if (std::cmp_less_equal(++interval_count_, kMostListedOnPage)) page_table_.push_back(wording.row(interval));
}

}  // namespace tilecalc::app
