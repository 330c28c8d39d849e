#include "lib/timing/causes.h"

#include <algorithm>
#include <cmath>

#include "lib/base/format.h"
#include "lib/base/numbers.h"

namespace tilecalc::timing {
namespace {

/// A core that has fewer tiles gains little from how they are copied.
constexpr double kLeastTiles = 3;

// Below these sizes, the vendor's guide advises longer copies.
constexpr double kShortCopyBytes = 16 * kKiB;
constexpr double kShortRowBytes = 256;

void add_causes_of_copies(const TrackFacts& facts, const TrackTimes& times, std::vector<Cause>& causes) {
  const auto busy = [&](CorePipe pipe) { return times.busy[static_cast<size_t>(pipe)]; };
  const double storing = std::max(busy(CorePipe::kMte3), busy(CorePipe::kFixpipe));
  const bool are_stores = storing > busy(CorePipe::kMte2);
  const CopyTotals& totals = facts.copies[are_stores ? 1 : 0];
  if (totals.copies == 0 || std::max(storing, busy(CorePipe::kMte2)) < 0.3 * times.end) return;
  const std::string_view noun = are_stores ? "store" : "load";
  if (totals.copies >= 2 * kLeastTiles && totals.bytes < kShortCopyBytes * totals.copies) {
    causes.push_back(
        {"short_copies", fmt::format("short copies: a {} moves {:.0f} bytes on average, and the full rate needs {}",
                                     noun, totals.bytes / totals.copies, size_text(kShortCopyBytes))});
  } else if (totals.rows > 2 * totals.copies && totals.bytes < kShortRowBytes * totals.rows) {
    causes.push_back({"short_copies", fmt::format("short copies: a row of a {} has {:.0f} bytes on average", noun,
                                                  totals.bytes / totals.rows)});
  }
  if (totals.unaligned_bytes > totals.bytes / 4) {
    causes.push_back(
        {"unaligned_copies",
         fmt::format("unaligned copies: {} of the bytes of the {}s are in rows that start at no multiple of 128",
                     percent_text(totals.unaligned_bytes / totals.bytes), noun)});
  }
}

void add_causes_of_cores(const Recording& recording, const Chip& chip, const Schedule& schedule, bool is_cube,
                         std::vector<Cause>& causes) {
  double working = 0;
  double total = 0;
  double slowest = 0;
  for (size_t track = 0; track < schedule.tracks.size(); ++track) {
    const TrackFacts& facts = recording.tracks[track].facts;
    const PipeTimes& busy = schedule.tracks[track].busy;
    const bool works = std::any_of(busy.begin() + 1, busy.end(), [](double time) { return time > 0; }) ||
                       busy.front() > schedule.end / 2;
    if (facts.is_cube != is_cube || !works) continue;
    const double cores = facts.cores / facts.sharers;
    working += cores;
    total += cores * schedule.tracks[track].end;
    slowest = std::max(slowest, schedule.tracks[track].end);
  }
  const int64_t present = is_cube ? chip.cube_cores : chip.vector_cores;
  if (working > 0 && working < 0.8 * static_cast<double>(present)) {
    causes.push_back({"idle_cores", fmt::format("idle cores: the work is on {:.0f} of the {} {} cores",
                                                std::ceil(working), present, is_cube ? "cube" : "vector")});
  }
  if (working > 0 && total < 0.8 * working * slowest) {
    causes.push_back({"uneven_cores", fmt::format("uneven cores: the slowest takes {:.2f} times as long as the mean",
                                                  slowest * working / total)});
  }
}

}  // namespace

std::vector<Cause> causes_of(const Recording& recording, const Chip& chip, const Schedule& schedule, size_t track) {
  if (launch_time(recording) > schedule.end) {
    return {{"launch", "the launch takes longer than the work, so the tiling matters little"}};
  }
  std::vector<Cause> causes;
  const TrackFacts& facts = recording.tracks[track].facts;
  const TrackTimes& times = schedule.tracks[track];
  if (times.reloads + 1 >= kLeastTiles && times.late_reloads > 0.75 * times.reloads) {
    causes.push_back(
        {"no_double_buffering", "no double buffering: each load waits until the one before has been used"});
  }
  add_causes_of_copies(facts, times, causes);
  // More cores would only wait for a memory that is always busy.
  if (schedule.memory_busy < 0.9 * schedule.end) add_causes_of_cores(recording, chip, schedule, facts.is_cube, causes);
  return causes;
}

}  // namespace tilecalc::timing
