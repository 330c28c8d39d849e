// Flags between the pipes of a core, and barriers between cores.

#include "lib/sim/instructions/instructions.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kCrossCoreFlags = 16;
constexpr int64_t kMostCrossCoreSets = 15;

void set_flag(Core& core, const Event& event, Flag& flag) {
  if (flag.sets > 0 || flag.owner == Flag::Owner::kQueue) {
    core.report(Hazard::kQueueMisuse, Severity::kWarning,
                "SetFlag sets the event {}_{} with id {}, which {} has set already", event.from, event.to, event.id,
                flag.sets > 0 ? "the kernel" : "a queue");
  }
  flag.clock = core.clocks.release(event.from);
  flag.site = core.origin().site;
  if (!flag.is_awaited) {
    ++flag.sets;
    return;
  }
  flag.is_awaited = false;
  --core.early_waits;
  core.clocks.acquire(event.to, flag.clock);
}

void wait_for_flag(Core& core, const Event& event, Flag& flag) {
  core.require_unstalled(event.to);
  if (flag.sets > 0) {
    --flag.sets;
    return core.clocks.acquire(event.to, flag.clock);
  }
  // The scalar pipe goes on, and may still issue the `SetFlag`.
  flag.is_awaited = true;
  flag.site = core.origin().site;
  ++core.early_waits;
  core.require_unstalled(Pipe::kS);
}

void order_all(Core& core) {
  core.require_unstalled(Pipe::kAll);
  core.clocks.order_all();
}

void arrive(Core& core, int64_t flag, Pipe pipe) {
  auto& [sets, waits] = core.meetings[flag];
  Round& round = core.run.rounds[{flag, sets++}];
  catch_up(round.clocks, core.clocks.release_to_cores(pipe, core.block()));
  ++round.arrived;
  if (sets - waits > kMostCrossCoreSets) {
    core.report(Hazard::kQueueMisuse, Severity::kWarning,
                "the cross-core flag {} is set {} times without a wait, and counts only to {}", flag, sets - waits,
                kMostCrossCoreSets);
  }
}

void await(Core& core, int64_t flag, int64_t cores) {
  const Launch& launch = core.run.launch;
  if (cores > 1 && !launch.starts_together) {
    core.report(Hazard::kNeedsScheduleMode, Severity::kWarning,
                "{} cores wait for each other, and the tiling has not called SetScheduleMode(1), so beside another "
                "stream some may never start",
                cores);
  }
  const std::pair key(flag, core.meetings[flag].second++);
  Round& round = core.run.rounds[key];
  core.wait_until([&] { return round.arrived >= cores; },
                  [&] {
                    return flag < 0 ? fmt::format("{} cores to reach SyncAll", cores)
                                    : fmt::format("{} cores to set the flag {}", cores, flag);
                  });
  core.clocks.acquire_from_cores(round.clocks, core.block());
  if (++round.left == std::max(cores, launch.block_dim)) core.run.rounds.erase(key);
}

}  // namespace

int64_t take_event_id(Core& core, Pipe from, Pipe to, Flag::Owner owner) {
  for (int64_t id = 0; id < kEventIds; ++id) {
    Flag& flag = core.flag(from, to, id);
    if (flag.owner != Flag::Owner::kNone) continue;
    flag.owner = owner;
    return id;
  }
  core.stop(Hazard::kQueueMisuse, "{} needs an event {}_{}, and all {} are in use", core.name(), from, to, kEventIds);
}

int64_t execute(Core& core, const Event& event) {
  constexpr std::array<std::string_view, 5> kNames = {"SetFlag", "WaitFlag", "AllocEventID", "ReleaseEventID",
                                                      "FetchEventID"};
  if (event.from == Pipe::kOfCube || event.to == Pipe::kOfCube) return 0;  // a vector core passes these by
  core.begin(kNames.at(event.step), Pipe::kS);
  if (event.from == Pipe::kAll || event.to == Pipe::kAll) {
    core.stop(Hazard::kBadArgument, "an event cannot have PIPE_ALL");
  }
  if (event.step == Event::kAllocate || event.step == Event::kFetch) {
    return take_event_id(core, event.from, event.to,
                         event.step == Event::kFetch ? Flag::Owner::kNone : Flag::Owner::kKernel);
  }
  core.require_range(event.id, 0, kEventIds - 1, "id");
  Flag& flag = core.flag(event.from, event.to, event.id);
  if (event.step == Event::kSet) set_flag(core, event, flag);
  if (event.step == Event::kWait) wait_for_flag(core, event, flag);
  if (event.step == Event::kRelease) flag.owner = Flag::Owner::kNone;
  return 0;
}

void execute(Core& core, const Barrier& barrier) {
  if (barrier.pipe == Pipe::kAll) return order_all(core);
  if (barrier.pipe != Pipe::kOfCube) core.clocks.order(barrier.pipe, barrier.pipe);
}

void execute(Core& core, const Meeting& meeting) {
  const int64_t blocks = core.run.launch.block_dim;
  if (meeting.step == Meeting::kSyncAll) {
    core.begin("SyncAll", Pipe::kS);
    core.require_range(meeting.number, 0, INT32_MAX, "usedCores");
    const int64_t cores = meeting.number > 0 ? meeting.number : blocks;
    order_all(core);
    arrive(core, -cores, Pipe::kS);  // negative numbers are no kernel's flags
    return await(core, -cores, cores);
  }
  core.begin(meeting.step == Meeting::kSet ? "CrossCoreSetFlag" : "CrossCoreWaitFlag", Pipe::kS);
  core.require_range(meeting.number, 0, kCrossCoreFlags - 1, "flagId");
  if (meeting.step == Meeting::kWait) return await(core, meeting.number, blocks);
  if (index_of(meeting.pipe) >= kPipes) {
    core.stop(Hazard::kBadArgument, "a vector core sets a flag from S, V, MTE2 or MTE3");
  }
  arrive(core, meeting.number, meeting.pipe);
}

void execute(Core& core, const Flush& flush) {
  auto& lines = core.run.dirty_lines;
  if (!flush.is_whole_cache) {
    lines.erase({flush.address / kCacheLine, core.block()});
    return;
  }
  std::erase_if(lines, [&](const auto& line) { return line.second == core.block(); });
}

void finish_block(Core& core) {
  core.require_unstalled(Pipe::kAll);
  end_stage(core);
  for (size_t pair = 0; pair < kPipes * kPipes; ++pair) {
    const auto from = static_cast<Pipe>(pair / kPipes);
    const auto to = static_cast<Pipe>(pair % kPipes);
    for (int64_t id = 0; id < kEventIds; ++id) {
      const Flag& flag = core.flag(from, to, id);
      if (flag.sets == 0) continue;
      core.enter(flag.site);
      core.report(Hazard::kQueueMisuse, Severity::kWarning,
                  "the event {}_{} with id {} is still set when the kernel ends, and the next kernel would find it so",
                  from, to, id);
    }
  }
}

}  // namespace tilecalc::sim
