// Flags and barriers between the pipes of a core.

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/recorder.h"

namespace tilecalc::sim {
namespace {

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

}  // namespace

int64_t take_event_id(Core& core, Pipe from, Pipe to, Flag::Owner owner) {
  for (int64_t id = 0; id < kEventIds; ++id) {
    Flag& flag = core.flag(from, to, id);
    if (flag.owner != Flag::Owner::kNone) continue;
    flag.owner = owner;
    return id;
  }
  core.report(Hazard::kQueueMisuse, Severity::kFailure, "{} needs an event {}_{}, and all {} are in use", core.name(),
              from, to, kEventIds);
  if (owner != Flag::Owner::kQueue) throw Stopped();
  return kEventIds;
}

int64_t execute(Core& core, const Event& event) {
  constexpr std::array<std::string_view, 5> kNames = {"SetFlag", "WaitFlag", "AllocEventID", "ReleaseEventID",
                                                      "FetchEventID"};
  if (!core.has_pipe(event.from) || !core.has_pipe(event.to)) return 0;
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
  if (barrier.pipe == Pipe::kAll) {
    core.require_unstalled(Pipe::kAll);
    return core.clocks.order_all();
  }
  if (core.has_pipe(barrier.pipe)) core.clocks.order(barrier.pipe, barrier.pipe);
}

void execute(Core& core, const Flush& flush) {
  auto& lines = core.run.dirty_lines;
  if (!flush.is_whole_cache) {
    lines.erase({flush.address / kCacheLine, core.number()});
    return;
  }
  std::erase_if(lines, [&](const auto& line) { return line.second == core.number(); });
}

void finish_block(Core& core) {
  core.require_unstalled(Pipe::kAll);
  end_stage(core);
  if (core.recorder) core.recorder->wait_for_all_pipes();
  for (const auto& [pipes, flags] : core.flags()) {
    const auto [from, to] = pipes;
    for (int64_t id = 0; id < kEventIds; ++id) {
      const Flag& flag = flags.at(id);
      if (flag.sets == 0) continue;
      core.enter(flag.site);
      core.report(Hazard::kQueueMisuse, Severity::kWarning,
                  "the event {}_{} with id {} is still set when the kernel ends, and the next kernel would find it so",
                  from, to, id);
    }
  }
}

}  // namespace tilecalc::sim
