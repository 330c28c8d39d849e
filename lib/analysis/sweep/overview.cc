#include "lib/analysis/sweep/overview.h"

#include "lib/analysis/bits.h"

namespace tilecalc {

void Tally::count(const PointSummary& summary) {
  all_.count(summary);
  if (summary.is_model) ++models_;
  ++runs_[static_cast<size_t>(summary.run)];
  assertion_counts_.add(summary.assertions);
  add(summary, 1);
}

void Tally::add(const PointSummary& summary, int64_t weight) {
  const auto enter = [&](auto& entries, const auto& kind) {
    const auto [place, is_new] = entries.try_emplace(kind);
    Entry& entry = place->second;
    if (is_new) entry.rank = std::ssize(entries) - 1;
    if (is_new || summary.is_smaller_than(entry.smallest)) entry.smallest = summary;
    entry.points += weight;
  };
  if (const auto hazard = summary.choice.host_failure) {
    return enter(host_failures_, WarningKind(*hazard, summary.rejection));
  }
  summary.choice.is_rejected() ? enter(rejections_, summary.rejection) : enter(choices_, summary.choice);
  for (const Hazard hazard : hazards_in(summary.hazards)) {
    enter(warnings_, WarningKind(hazard, summary.choice.strategy));
  }
  for_each_bit(summary.assertions.failed, [&](size_t index) { enter(false_assertions_, index); });
  for_each_bit(summary.assertions.undecided, [&](size_t index) { enter(undecided_assertions_, index); });
  for (const LineProblem& problem : summary.line_problems) {
    enter(problem.fails ? failing_lines_ : warning_lines_, problem.kind);
  }
  if (summary.run == RunState::kFailed && std::ranges::none_of(summary.line_problems, &LineProblem::fails)) {
    enter(failed_runs_, summary.choice.strategy);
  }
}

}  // namespace tilecalc
