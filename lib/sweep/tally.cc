#include "lib/sweep/tally.h"

namespace tilecalc {

void Tally::count(const Sample& sample) {
  all_.count(sample);
  ++runs_[static_cast<size_t>(sample.run)];
  add(sample, 1);
}

void Tally::add(const Sample& sample, int64_t weight) {
  const auto enter = [&](auto& entries, const auto& kind) {
    const auto [place, is_new] = entries.try_emplace(kind);
    Entry& entry = place->second;
    if (is_new) entry.rank = std::ssize(entries) - 1;
    if (is_new || sample.is_smaller_than(entry.smallest)) entry.smallest = sample;
    entry.points += weight;
  };
  if (const auto hazard = sample.zone.host_failure) {
    return enter(host_failures_, WarningKind(*hazard, sample.rejection));
  }
  sample.zone.is_rejected() ? enter(rejections_, sample.rejection) : enter(zones_, sample.zone);
  for (const Hazard hazard : hazards_in(sample.hazards)) enter(warnings_, WarningKind(hazard, sample.zone.strategy));
  if (sample.run == RunState::kFailed) enter(failed_runs_, sample.zone.strategy);
}

}  // namespace tilecalc
