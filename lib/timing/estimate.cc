#include "lib/timing/estimate.h"

#include <algorithm>

#include "lib/base/format.h"
#include "lib/timing/causes.h"
#include "lib/timing/timeline.h"

namespace tilecalc::timing {
namespace {

/// Each pipe's times on the slowest vector core or the slowest cube core, whichever keeps it busier.
struct Busiest {
  PipeTimes busy{};
  PipeTimes held_up{};
  std::array<size_t, kCorePipes> track{};
};

Busiest busiest_of(const Recording& recording, const Schedule& schedule) {
  std::array<std::optional<size_t>, 2> slowest;
  for (size_t track = 0; track < schedule.tracks.size(); ++track) {
    std::optional<size_t>& known = slowest[recording.tracks[track].facts.is_cube ? 1 : 0];
    if (!known || schedule.tracks[track].end > schedule.tracks[*known].end) known = track;
  }
  Busiest busiest;
  for (const std::optional<size_t> track : slowest) {
    for (size_t pipe = 0; track && pipe < kCorePipes; ++pipe) {
      const double sharers = recording.tracks[*track].facts.sharers;
      const TrackTimes& times = schedule.tracks[*track];
      if (times.busy[pipe] * sharers <= busiest.busy[pipe]) continue;
      busiest.busy[pipe] = times.busy[pipe] * sharers;
      busiest.held_up[pipe] = times.held_up[pipe] * sharers;
      busiest.track[pipe] = *track;
    }
  }
  return busiest;
}

bool has_unaligned_stores(const Recording& recording) {
  double unaligned = 0;
  double all = 0;
  for (const TrackWriter& track : recording.tracks) {
    unaligned += track.facts.copies[1].unaligned_bytes * track.facts.cores;
    all += track.facts.copies[1].bytes * track.facts.cores;
  }
  return unaligned > all / 4;
}

Timeline timeline_of(const Recording& recording, const Chip& chip, const Schedule& schedule) {
  Timeline timeline{.labels = recording.labels};
  for (size_t track = 0; track < schedule.tracks.size(); ++track) {
    const TrackFacts& facts = recording.tracks[track].facts;
    timeline.tracks.push_back({.name = facts.name, .is_cube = facts.is_cube, .end = schedule.tracks[track].end});
  }
  TimelineWriter writer(timeline.tracks, schedule.end);
  play(recording, chip.l2_size, schedule.contention, &writer);
  return timeline;
}

}  // namespace

double launch_time(const Recording& recording) {
  double cores = 0;
  for (const TrackWriter& track : recording.tracks) cores += track.facts.cores;
  return recording.figures.launch_us + (recording.figures.launch_us_per_core * cores);
}

Estimate estimate_of(const Recording& recording, const Chip& chip, Timing timing) {
  if (recording.is_full()) {
    return {.unchecked = {fmt::format("a kernel of more than {} instructions and waits", Recording::kMostSteps)}};
  }
  const Schedule schedule = settle(recording, chip.l2_size);
  Estimate estimate{.launch = launch_time(recording), .unchecked = recording.unchecked};
  estimate.microseconds = estimate.launch + schedule.end;
  if (has_unaligned_stores(recording)) estimate.unchecked.emplace_back("unaligned stores");

  const Busiest busiest = busiest_of(recording, schedule);
  for (const CorePipe pipe : kPipesInFlow) {
    if (const double busy = busiest.busy[static_cast<size_t>(pipe)]; busy > 0) estimate.pipes.push_back({pipe, busy});
  }
  const size_t pipe = std::ranges::max_element(busiest.busy) - busiest.busy.begin();
  estimate.bound = to_text(static_cast<CorePipe>(pipe));
  if (busiest.held_up[pipe] > busiest.busy[pipe] / 2) {
    estimate.bound = schedule.gm_busy > 0 && schedule.gm_busy >= schedule.memory_busy / 2 ? "gm" : "l2";
  }
  if (!schedule.tracks.empty()) estimate.causes = causes_of(recording, chip, schedule, busiest.track[pipe]);
  if (timing == Timing::kTimeline) estimate.timeline = timeline_of(recording, chip, schedule);
  return estimate;
}

}  // namespace tilecalc::timing
