#include "lib/timing/timeline.h"

#include <algorithm>
#include <cmath>

namespace tilecalc::timing {
namespace {

constexpr size_t kMostSumsOfPipe = 200;

void absorb(Span& sum, const Span& span) {
  if (sum.busy == 0) {
    sum = span;
    return;
  }
  sum.end = span.end;
  sum.busy += span.busy;
  sum.count += span.count;
}

}  // namespace

TimelineWriter::TimelineWriter(std::vector<Track>& tracks, double end)
    : tracks_(tracks),
      progress_(tracks.size()),
      room_(kMostSpans / std::max<size_t>(tracks.size(), 1)),
      longest_sum_(end / static_cast<double>(std::clamp<size_t>(room_ / kCorePipes, 1, kMostSumsOfPipe))) {}

void TimelineWriter::add(size_t track, Span span) {
  std::vector<Span>& spans = tracks_[track].spans;
  Progress& progress = progress_[track];
  const auto pipe = static_cast<size_t>(span.pipe);
  std::optional<size_t>& position = progress.last[pipe];
  if (position) span.begin = std::max(span.begin, spans[*position].end);
  span.busy = std::min(span.busy, span.end - span.begin);
  if (span.busy <= 0) return;
  for (Fold& fold : progress.folds) absorb(fold.sums[pipe], span);
  if (position) {
    Span& last = spans[*position];
    const bool is_in_fold = progress.folds.empty() || *position >= progress.folds.back().first;
    const bool goes_on = span.pipe == CorePipe::kScalar && is_in_fold && span.begin - last.end < 1e-9;
    if (spans.size() < room_ ? goes_on : span.end - last.begin <= longest_sum_) return absorb(last, span);
  }
  position = spans.size();
  spans.push_back(span);
}

void TimelineWriter::start_fold(size_t track) {
  progress_[track].folds.push_back({.first = tracks_[track].spans.size(), .sums = {}});
}

void TimelineWriter::end_fold(size_t track, double period, double times) {
  const std::vector<Span>& spans = tracks_[track].spans;
  const Fold fold = progress_[track].folds.back();
  progress_[track].folds.pop_back();
  const std::vector<Span> turn(spans.begin() + static_cast<ptrdiff_t>(fold.first), spans.end());
  const size_t fitting = spans.size() < room_ && !turn.empty() ? (room_ - spans.size()) / turn.size() : 0;
  const auto written = static_cast<size_t>(std::min(times, static_cast<double>(fitting)));
  for (size_t number = 1; number <= written; ++number) {
    for (Span span : turn) {
      span.begin += period * static_cast<double>(number);
      span.end += period * static_cast<double>(number);
      add(track, span);
    }
  }
  const double rest = times - static_cast<double>(written);
  for (Span sum : fold.sums) {
    if (rest <= 0 || sum.busy == 0) continue;
    sum.begin += period * static_cast<double>(written + 1);
    sum.end += period * times;
    sum.busy *= rest;
    sum.count *= rest;
    add(track, sum);
  }
}

}  // namespace tilecalc::timing
