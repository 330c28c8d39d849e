// Serves fit.py. For each line of JSON, {"row": {...}, "platform": {...}}, it prints the times that the model gives the
// row's kernel on that platform, under the names that a table of device timings has for them; or null.

#include <iostream>

#include "lib/analysis/explain.h"
#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/formats/platforms/profile.h"
#include "lib/formats/platforms/time_figures.h"
#include "lib/timing/outline.h"
#include "test/timing/timed_kernels.h"

namespace tilecalc::test {
namespace {

/// The table's times of cores and pipes are means over the cores.
json::Value times_of(const timing::Recording& recording, const timing::Schedule& schedule) {
  constexpr std::array<std::string_view, kCorePipes> kNames = {"scalar", "vec",  "mte2",   "mte3",
                                                               "mte1",   "cube", "fixpipe"};
  timing::PipeTimes busy{};
  double end = 0;
  double cores = 0;
  for (size_t track = 0; track < schedule.tracks.size(); ++track) {
    const double count = recording.tracks[track].facts.cores;
    cores += count;
    end += schedule.tracks[track].end * count;
    for (size_t pipe = 0; pipe < kCorePipes; ++pipe) busy[pipe] += schedule.tracks[track].busy[pipe] * count;
  }
  json::Value times =
      json::Object{{"launch", launch_time(recording)}, {"core_max", schedule.end}, {"core", end / cores}};
  for (size_t pipe = 0; pipe < kCorePipes; ++pipe) times.add(kNames[pipe], busy[pipe] / cores);
  return times;
}

json::Value answer(const json::Node& question) {
  const Profile profile = read_profile(question.require("platform"));
  std::vector<std::string> assumed;
  const Platform platform = resolve_platform(&profile, {}, {"a timing", "Ascend910B1"}, assumed);
  TimingRow row;
  for (const auto& [key, value] : *question.require("row").value().get_if<json::Object>()) {
    row.emplace(key, json::to_bare_text(value));
  }
  timing::Recording recording(timing::figures_of(time_figures(platform)));
  const std::optional<TimedKernel> kernel = kernel_of(row, recording.figures);
  if (!kernel) return {};
  const timing::Chip chip = timing::Chip::of(platform);
  record(*kernel->outline.routine, sharings_of(kernel->outline, kernel->cores), chip, recording);
  return times_of(recording, settle(recording, chip.l2_size));
}

}  // namespace
}  // namespace tilecalc::test

int main() {  // NOLINT(bugprone-exception-escape): the runtime prints what went wrong
  using namespace tilecalc;
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << json::to_line(test::answer(json::Node(json::parse(line))))
              << std::endl;  // NOLINT(performance-avoid-endl): the script waits for it
  }
}
