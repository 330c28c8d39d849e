#include "lib/sim/core.h"

#include <algorithm>
#include <cstring>

namespace tilecalc::sim {
namespace {

// As floats, the first is NaN and the second is large. As integers, they are -1 and large.
constexpr int kFirstFill = 0xFF;
constexpr int kSecondFill = 0x5A;

/// The compiler's automatic synchronisation orders V against V, and S against the other pipes.
bool is_ordered_by_compiler(Pipe first, Pipe second) {
  return first == Pipe::kS || second == Pipe::kS || (first == Pipe::kV && second == Pipe::kV);
}

std::string remedy_for(Pipe earlier, Pipe later) {
  if (earlier == later) return fmt::format("PipeBarrier<PIPE_{}>", later);
  return fmt::format("the event {}_{}", earlier, later);
}

}  // namespace

Core::Core(Run& shared, uint32_t block, std::function<void()> pause)
    : run(shared), now_{.core = block}, ub_shadow_(shared.shadow_memory), pause_(std::move(pause)) {}

void Core::begin(std::string_view name, Pipe pipe) {
  require_unstalled(pipe);
  name_ = name;
  now_.pipe = pipe;
  now_.time = clocks.issue(pipe);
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
  const Origin other{.site = earlier.site, .core = earlier.core};
  const auto describe = [&](std::string_view who, std::string_view ending) {
    return fmt::format("{} {} {}, which {} {} at {}{}", name_, verb_for(touch), what(), who, verb_for(earlier.touch),
                       run.sites.place_of(earlier.site), ending);
  };
  const Severity severity = is_same_value ? Severity::kNote : Severity::kFailure;
  const std::string_view excuse = is_same_value ? "; both write the same values" : "";
  if (earlier.core != now_.core) {
    run.has_read_in_race = run.has_read_in_race || touch == Touch::kRead;
    return run.findings.add(Hazard::kCoreRace, severity, origin(), other, [&] {
      return describe(fmt::format("core {}", earlier.core), fmt::format(", and nothing orders the two{}", excuse));
    });
  }
  if (run.launch.has_auto_sync && is_ordered_by_compiler(earlier.pipe, now_.pipe)) {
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
  for (auto& from : flags_) {
    for (auto& to : from) {
      for (Flag& each : to) each.owner = Flag::Owner::kNone;
    }
  }
}

void Core::require_unstalled(Pipe pipe) {
  if (early_waits == 0) return;
  for (size_t from = 0; from < kPipes; ++from) {
    for (size_t to = 0; to < kPipes; ++to) {
      const auto& flags = flags_[from][to];
      const auto* const awaited = std::ranges::find(flags, true, &Flag::is_awaited);
      if (awaited == flags.end() || (pipe != Pipe::kAll && index_of(pipe) != to)) continue;
      enter(awaited->site);
      stop(Hazard::kDeadlock, "WaitFlag waits for the event {}_{} with id {}, which no SetFlag has set",
           static_cast<Pipe>(from), static_cast<Pipe>(to), awaited - flags.begin());
    }
  }
}

void Core::wait_until(std::function<bool()> condition, std::function<std::string()> what) {
  condition_ = std::move(condition);
  describe_wait_ = std::move(what);
  if (!can_go_on()) pause();
  condition_ = nullptr;
}

void Core::pause() {
  const std::vector<std::byte> ub(run.space.first(), run.space.first() + ub_in_use_);
  pause_();
  std::ranges::copy(ub, run.space.first());
}

}  // namespace tilecalc::sim
