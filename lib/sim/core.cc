#include "lib/sim/core.h"

#include <algorithm>
#include <cstring>

#include "lib/sim/recorder.h"

namespace tilecalc::sim {
namespace {

// As floats, the first is NaN and the second is large. As integers, they are -1 and large.
constexpr int kFirstFill = 0xFF;
constexpr int kSecondFill = 0x5A;

/// The compiler's automatic synchronisation orders V against V, and S against the other pipes. It does nothing on a
/// cube core.
bool is_ordered_by_compiler(Pipe first, Pipe second) {
  if (std::max(first, second) > Pipe::kMte3) return false;
  return first == Pipe::kS || second == Pipe::kS || (first == Pipe::kV && second == Pipe::kV);
}

std::string remedy_for(Pipe earlier, Pipe later) {
  if (earlier == later) return fmt::format("PipeBarrier<PIPE_{}>", later);
  return fmt::format("the event {}_{}", earlier, later);
}

}  // namespace

Core::Core(Run& shared, uint32_t number, BlockMemories& memories, std::function<void()> pause)
    : run(shared),
      recorder(shared.recorder ? shared.recorder->start_core(shared, number) : nullptr),
      clocks(recorder.get()),
      now_{.core = number},
      is_cube_(shared.is_cube(number)),
      memories_(memories),
      ub_(memories.of(MemoryKind::kUb, slot())),
      flags_(shared.shadow_memory),
      pause_(std::move(pause)) {}

void Core::begin(std::string_view name, Pipe pipe) {
  require_unstalled(pipe);
  name_ = name;
  // All of a vector function is one instruction, its scalar accesses too.
  const bool is_in_function = registers.of_950.function_depth > 0 && pipe <= Pipe::kV;
  if (is_in_function && now_.pipe == Pipe::kV) return;
  now_.pipe = is_in_function ? Pipe::kV : pipe;
  // The 950's vector pipe runs its instructions in order.
  if (now_.pipe == Pipe::kV && is_950()) clocks.order(Pipe::kV, Pipe::kV);
  now_.time = clocks.issue(now_.pipe);
  now_.is_cached = now_.pipe == Pipe::kS;
  if (recorder) recorder->begin(name, now_.pipe, now_.site);
}

void Core::refuse(std::string_view what) const {
  fail("{}: the kernel needs {}, which tilecalc does not provide", run.sites.place_of(now_.site), what);
}

int64_t Core::wrapped(int64_t value, int bits, std::string_view parameter) const {
  const auto kept = static_cast<int64_t>(static_cast<uint64_t>(value) & ((uint64_t{1} << bits) - 1));
  report(Hazard::kTruncated, Severity::kWarning, "{}'s {} is {}, and becomes {} in its {} bits", name_, parameter,
         value, kept, bits);
  return kept;
}

void Core::require_range(int64_t value, int64_t least, int64_t most, std::string_view parameter) const {
  if (least <= value && value <= most) return;
  stop(Hazard::kBadArgument, "{}'s {} is {}, and must be from {} to {}", name_, parameter, value, least, most);
}

// Memory gets its fill when it is read, so that a run costs nothing for the memory that it does not use, and so that
// one site can be given another fill than the rest.
void Core::fill_undefined(std::byte* data, int64_t bytes, const std::function<std::string()>& what) {
  if (is_dry()) return;
  if (!run.undefined_reads.contains(now_.site)) {
    run.undefined_reads[now_.site] = {.origin = origin(), .what = fmt::format("{} reads {}", name_, what())};
  }
  const auto [fill, site, is_backwards] = run.variation;
  const bool is_second =
      fill == Variation::Fill::kSecond || (fill == Variation::Fill::kSecondAtSite && site == now_.site);
  std::memset(data, is_second ? kSecondFill : kFirstFill, bytes);
}

void Core::report_race(const Access& earlier, Touch touch, bool is_same_value,
                       const std::function<std::string()>& what) {
  const Origin other = run.origin_of(earlier);
  const auto describe = [&](std::string_view who, std::string_view ending) {
    return fmt::format("{} {} {}, which {} {} at {}{}", name_, verb_for(touch), what(), who, verb_for(earlier.touch),
                       run.sites.place_of(earlier.site), ending);
  };
  const Severity severity = is_same_value ? Severity::kNote : Severity::kFailure;
  const std::string_view excuse = is_same_value ? "; both write the same values" : "";
  if (earlier.core != now_.core) {
    run.has_read_in_race = run.has_read_in_race || touch == Touch::kRead;
    return run.findings.add(Hazard::kCoreRace, severity, origin(), other, [&] {
      return describe(run.name_of_core(earlier.core), fmt::format(", and nothing orders the two{}", excuse));
    });
  }
  // The compiler does not see what a scalar atomic touches.
  const auto is_scalar_atomic = [](const Access& each) {
    return each.pipe == Pipe::kS && each.touch == Touch::kAtomic;
  };
  const bool is_seen = !is_cube_ && !is_scalar_atomic(earlier) && !is_scalar_atomic(now_);
  if (run.launch.has_auto_sync && is_seen && is_ordered_by_compiler(earlier.pipe, now_.pipe)) {
    clocks.order(earlier, now_.pipe);
    return run.findings.add(Hazard::kNeedsAutoSync, Severity::kNote, origin(), other, [&] {
      return describe(fmt::format("pipe {}", earlier.pipe),
                      fmt::format("; only automatic sync supplies {}", remedy_for(earlier.pipe, now_.pipe)));
    });
  }
  run.findings.add(Hazard::kPipeRace, severity, origin(), other, [&] {
    return describe(fmt::format("pipe {}", earlier.pipe),
                    fmt::format(", without {} between them{}", remedy_for(earlier.pipe, now_.pipe), excuse));
  });
}

void Core::release_event_ids() {
  for (auto& [pipes, flags] : flags_) {
    for (Flag& each : flags) each.owner = Flag::Owner::kNone;
  }
}

void Core::require_unstalled(Pipe pipe) {
  if (early_waits == 0) return;
  for (const auto& [pipes, flags] : flags_) {
    const auto* const awaited = std::ranges::find(flags, true, &Flag::is_awaited);
    if (awaited == flags.end() || (pipe != Pipe::kAll && pipe != pipes.second)) continue;
    enter(awaited->site);
    stop(Hazard::kDeadlock, "WaitFlag waits for the event {}_{} with id {}, which no SetFlag has set", pipes.first,
         pipes.second, awaited - flags.begin());
  }
}

void Core::wait_until(std::function<bool()> condition, std::function<std::string()> what) {
  condition_ = std::move(condition);
  describe_wait_ = std::move(what);
  if (!can_go_on()) pause();
  condition_ = nullptr;
}

void Core::pause() { pause_(); }

}  // namespace tilecalc::sim
