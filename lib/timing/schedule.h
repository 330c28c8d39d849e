#pragma once

#include <array>
#include <vector>

#include "lib/timing/recording.h"

// Gives each step of a recording its time.
//
// The cores share one memory. Rather than queue every copy of every core in turn, the model has each copy take its own
// time on the memory multiplied by the `contention`, which is the mean number of copies that are under way beside it.
// That number follows from how busy the memory is, so it is found by playing the recording a few times.
namespace tilecalc::timing {

class TimelineWriter;

using PipeTimes = std::array<double, kCorePipes>;

struct TrackTimes {
  double end = 0;
  PipeTimes busy{};
  PipeTimes held_up{};      // the part of `busy` in copies that the shared memory has slowed
  double reloads = 0;       // the loads that follow some use of earlier ones
  double late_reloads = 0;  // those of them during which nothing else was done
};

struct Schedule {
  std::vector<TrackTimes> tracks;
  double contention = 1;
  double memory_busy = 0;
  double gm_busy = 0;      // the part of that which L2 does not serve
  double memory_span = 0;  // from the first copy that needs the memory to the end of the last
  double copying_pipes = 0;

  /// The time of the slowest core.
  double end = 0;
};

/// Plays the recording once. The streams' `missed_bytes` are taken as they stand.
Schedule play(const Recording& recording, double l2_size, double contention, TimelineWriter* timeline = nullptr);

/// Returns when each step ends if the memory holds up none.
std::vector<double> times_of_steps(const Recording& recording);

/// Plays it until the contention agrees with the memory's load.
Schedule settle(const Recording& recording, double l2_size);

}  // namespace tilecalc::timing
