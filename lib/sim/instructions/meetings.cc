// Flags and barriers between cores.

#include <algorithm>

#include "lib/sim/instructions/instructions.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kFlags = 16;
constexpr int64_t kMostSets = 15;

enum Mode : uint8_t { kAllOfKind = 0, kPair = 1, kCubeAndPair = 2, kCubeAndOne = 4 };

using Cores = std::vector<uint32_t>;

/// Once all the senders have set a flag, each of the receivers may pass one wait for `flag`.
struct Route {
  Cores senders;
  Cores receivers;
  int64_t flag;
};

Cores cores_of_kind(const Run& run, bool is_cube, Range blocks) {
  Cores cores;
  for (int64_t core = blocks.begin * run.block_size(); core < blocks.end() * run.block_size(); ++core) {
    if (run.is_cube(core) == is_cube) cores.push_back(core);
  }
  return cores;
}

Route route_of(const Core& core, int64_t mode, int64_t flag) {
  const Run& run = core.run;
  const Range all{.size = run.launch.block_dim};
  const Range own{.begin = core.block(), .size = 1};
  const Cores cubes = cores_of_kind(run, true, own);
  const Cores vectors = cores_of_kind(run, false, own);
  if (mode == kAllOfKind || mode == kPair) {
    // Without a cube core, two neighbouring blocks share an AI core.
    const Range pair = run.mix.cubes > 0 ? own : Range{core.block() / 2 * 2, 2}.within(all);
    const Cores cores = cores_of_kind(run, core.is_cube(), mode == kPair ? pair : all);
    return {cores, cores, flag};
  }
  if (mode == kCubeAndPair) return core.is_cube() ? Route{cubes, vectors, flag} : Route{vectors, cubes, flag};
  // The cube core has a set of flags for each of its vector cores.
  if (!core.is_cube()) return {{core.number()}, cubes, flag + (core.slot() * kFlags)};
  return {cubes, flag / kFlags < std::ssize(vectors) ? Cores{vectors[flag / kFlags]} : Cores(), flag % kFlags};
}

void send(Core& core, const Route& route, int64_t channel, Pipe pipe) {
  Run& run = core.run;
  const auto round = run.rounds.try_emplace({route.senders.front(), channel, core.sent[channel]++}).first;
  catch_up(round->second.clocks, core.clocks.release_to_cores(pipe, core.number()));
  if (++round->second.arrived < std::ssize(route.senders)) return;
  const Signal signal{
      .clocks = std::make_shared<const CoreClocks>(std::move(round->second.clocks)),
      .is_from_other_blocks = route.senders.front() / run.block_size() != route.senders.back() / run.block_size()};
  run.rounds.erase(round);
  for (const uint32_t receiver : route.receivers) {
    std::deque<Signal>& unanswered = run.signals[{receiver, route.flag}];
    unanswered.push_back(signal);
    if (route.flag < 0 || std::ssize(unanswered) <= kMostSets) continue;
    core.report(Hazard::kQueueMisuse, Severity::kWarning,
                "the cross-core flag {} is set {} times without a wait, and counts only to {}", route.flag,
                unanswered.size(), kMostSets);
  }
}

void receive(Core& core, int64_t flag, std::function<std::string()> what) {
  std::deque<Signal>& unanswered = core.run.signals[{core.number(), flag}];
  core.wait_until([&] { return !unanswered.empty(); }, std::move(what));
  if (unanswered.front().is_from_other_blocks && !core.run.launch.starts_together) {
    core.report(Hazard::kNeedsScheduleMode, Severity::kWarning,
                "{} blocks wait for each other, and the tiling has not called SetScheduleMode(1), so beside another "
                "stream some may never start",
                core.run.launch.block_dim);
  }
  core.clocks.acquire_from_cores(*unanswered.front().clocks, core.number());
  unanswered.pop_front();
}

void sync_all(Core& core, const Meeting& meeting) {
  core.begin("SyncAll", Pipe::kS);
  core.require_range(meeting.number, 0, INT32_MAX, "usedCores");
  execute(core, Barrier{Pipe::kAll});
  const bool has_cubes = meeting.step == Meeting::kSyncBothKinds || core.run.mix.vectors == 0;
  if (core.is_cube() && !has_cubes) return;
  const Range all{.size = core.run.launch.block_dim};
  Cores cores = cores_of_kind(core.run, false, all);
  if (has_cubes) std::ranges::copy(cores_of_kind(core.run, true, all), std::back_inserter(cores));
  std::ranges::sort(cores);
  const int64_t count = meeting.number > 0 ? meeting.number : std::ssize(cores);
  const int64_t channel = (-2 * count) - (has_cubes ? 1 : 0);  // negative numbers are no kernel's flags
  // The software form watches a word for each of the first cores.
  if (count <= std::ssize(cores) && core.number() <= cores[count - 1]) {
    send(core, {.senders = {cores.begin(), cores.begin() + count}, .receivers = cores, .flag = channel}, channel,
         Pipe::kS);
  }
  receive(core, channel, [&] { return fmt::format("{} cores to reach SyncAll", count); });
}

}  // namespace

void execute(Core& core, const Meeting& meeting) {
  if (meeting.step == Meeting::kSyncAll || meeting.step == Meeting::kSyncBothKinds) return sync_all(core, meeting);
  core.begin(meeting.step == Meeting::kSet ? "CrossCoreSetFlag" : "CrossCoreWaitFlag", Pipe::kS);
  const bool has_two_sets = core.is_950() && core.is_cube() && meeting.mode == kCubeAndOne;
  core.require_range(meeting.number, 0, (has_two_sets ? 2 * kFlags : kFlags) - 1, "flagId");
  if (meeting.step == Meeting::kWait) {
    return receive(core, meeting.number, [&] { return fmt::format("the cross-core flag {}", meeting.number); });
  }
  if (meeting.mode > kCubeAndPair && (meeting.mode != kCubeAndOne || !core.is_950())) {
    core.stop(Hazard::kBadArgument, "this chip has no CrossCoreSetFlag in mode {}", meeting.mode);
  }
  if (meeting.pipe == Pipe::kAll || !core.has_pipe(meeting.pipe)) {
    core.stop(Hazard::kBadArgument, "a {} sets a flag from {}", core.is_cube() ? "cube core" : "vector core",
              core.is_cube() ? "S, M, MTE1, MTE2, MTE3 or FIX" : "S, V, MTE2 or MTE3");
  }
  send(core, route_of(core, meeting.mode, meeting.number), (meeting.mode * 2 * kFlags) + meeting.number, meeting.pipe);
}

}  // namespace tilecalc::sim
