// The checks of a core's accesses to the memories of its block.

#include <cstring>

#include "lib/sim/core.h"
#include "lib/sim/recorder.h"

namespace tilecalc::sim {
namespace {

std::string bytes_text(Range bytes, std::string_view whose) {
  return fmt::format("bytes {} to {} of {}", bytes.begin, bytes.end() - 1, whose);
}

/// Counts the bytes from the start of the operand's buffer, if it has one. `bytes` count as `Local::offset` does.
std::string describe(const Core& core, const Local& operand, Range bytes) {
  if (operand.buffer == 0) return bytes_text(bytes.shifted(-base_of(operand.memory->kind)), operand.memory->facts.name);
  const ReservedBuffer& buffer = core.buffers.all[operand.buffer - 1];
  return bytes_text(bytes.shifted(-buffer.bytes.begin), core.name_of(buffer));
}

}  // namespace

std::string Core::name_of(const ReservedBuffer& buffer) const { return run.sites.name_at(buffer.site); }

Local Core::local(const Operand& operand, std::string_view role, int64_t alignment) const {
  return local_in(MemoryKind::kUb, operand, role, alignment);
}

Local Core::local_in(MemoryKind kind, const Operand& operand, std::string_view role, int64_t alignment,
                     std::optional<int32_t> ub_slot) const {
  LocalMemory& memory = kind == MemoryKind::kUb && !ub_slot ? ub_ : memories_.of(kind, ub_slot.value_or(0));
  const std::optional<MemoryKind> found = run.space.memory_at(operand.address);
  if (!found || operand.buffer < 0 || operand.buffer > std::ssize(buffers.all)) {
    stop(Hazard::kBadArgument, "{}'s {} is not in {}: the tensor has not been taken from a buffer", name_, role,
         memory.facts.name);
  }
  if (found != kind) {
    stop(Hazard::kBadArgument, "{}'s {} is in {}, and must be in {}", name_, role, facts_of(*found, run.launch).name,
         memory.facts.name);
  }
  const int64_t offset = run.space.offset_of(operand.address);
  if (offset % alignment != 0) {
    const int64_t start = operand.buffer > 0 ? buffers.all[operand.buffer - 1].bytes.begin : base_of(kind);
    stop(Hazard::kMisaligned, "{}'s {} starts at byte {} of {}, which is no multiple of {}", name_, role,
         offset - start, operand.buffer > 0 ? name_of(buffers.all[operand.buffer - 1]) : std::string(memory.facts.name),
         alignment);
  }
  return {operand, offset, memory.at(offset), role, &memory};
}

Range Core::checked(const Local& operand, Range bytes, Touch touch) {
  const Range wanted = bytes.shifted(operand.offset);
  const ReservedBuffer* own = operand.buffer > 0 ? &buffers.all[operand.buffer - 1] : nullptr;
  const bool is_overrun = own != nullptr && own->bytes.within(wanted).size < wanted.size;
  if (is_overrun) {
    const ReservedBuffer* other = touch == Touch::kWrite ? buffers.holder_of(wanted, own) : nullptr;
    const Severity severity = other != nullptr ? Severity::kFailure : Severity::kWarning;
    run.findings.add(Hazard::kBufferOverrun, severity, origin(), {.site = own->site}, [&] {
      return fmt::format("{} {} {}, which has {} bytes{}", name_, verb_for(touch), describe(*this, operand, wanted),
                         own->bytes.size, other != nullptr ? ", and so overwrites " + name_of(*other) : "");
    });
  }
  LocalMemory& memory = *operand.memory;
  const MemoryFacts& facts = memory.facts;
  const Range inside = wanted.shifted(-base_of(memory.kind));
  const bool is_outside = inside.begin < 0 || inside.end() > facts.size;
  // A buffer that passes the end has been reported where it was reserved.
  if ((is_outside || inside.end() > facts.offered) && (own == nullptr || is_overrun)) {
    report(facts.overflow, is_outside ? Severity::kFailure : Severity::kWarning,
           "{} {} {}, of which tiling is offered {} bytes", name_, verb_for(touch), bytes_text(inside, facts.name),
           facts.offered);
  }
  if (is_outside) throw Stopped();
  if (recorder) recorder->touch(memory.kind, inside, touch);
  if (!is_dry() || now_.pipe == Pipe::kS) memory.in_use = std::max(memory.in_use, inside.end());
  // What a read takes from a neighbour is padding, whose races do no harm.
  return is_overrun && touch == Touch::kRead && own->bytes.within(wanted).size > 0 ? own->bytes.within(wanted) : wanted;
}

void Core::glance(const Local& operand, Range bytes) {
  operand.memory->shadow.visit(bytes.shifted(operand.offset), [&](Range part, const History& history) {
    if (history.is_defined) return;
    fill_undefined(operand.memory->at(part.begin), part.size, [&] { return describe(*this, operand, part); });
  });
}

void Core::read(const Local& operand, Range bytes) {
  if (bytes.size <= 0) return;
  const auto fill = [&](Range part) {
    fill_undefined(operand.memory->at(part.begin), part.size, [&] { return describe(*this, operand, part); });
  };
  const Range kept = checked(operand, bytes, Touch::kRead);
  if (kept.size < bytes.size) glance(operand, bytes);
  operand.memory->shadow.update(kept, [&](Range part, History& history) {
    if (!history.is_defined) fill(part);
    record(history, Touch::kRead, [&](const Access& earlier) {
      report_race(earlier, Touch::kRead, false, [&] { return describe(*this, operand, part); });
    });
  });
}

void Core::write(const Local& operand, Range bytes) { write_values(operand, bytes, nullptr); }

void Core::write_values(const Local& operand, Range bytes, const std::byte* values) {
  if (bytes.size <= 0) return;
  operand.memory->shadow.update(checked(operand, bytes, Touch::kWrite), [&](Range part, History& history) {
    record(history, Touch::kWrite, [&](const Access& earlier) {
      const bool may_agree = values != nullptr && earlier.touch == Touch::kWrite;
      if (may_agree) need_values();
      const bool is_same =
          may_agree && std::memcmp(operand.memory->at(part.begin), values + (part.begin - operand.offset - bytes.begin),
                                   part.size) == 0;
      report_race(earlier, Touch::kWrite, is_same, [&] { return describe(*this, operand, part); });
    });
  });
}

void Core::spoil(Range bytes_of_ub) {
  if (bytes_of_ub.size <= 0) return;
  ub_.shadow.update(bytes_of_ub, [](Range /*part*/, History& history) { history.is_defined = false; });
}

void Core::write_scratch(const Local& operand, Range bytes) {
  write(operand, bytes);
  spoil(bytes.shifted(operand.offset));
}

void Core::load(const Local& place, int64_t bytes) {
  read(place, {.size = bytes});
  if (!is_dry()) return;
  place.memory->shadow.visit({place.offset, bytes}, [&](Range /*part*/, const History& history) {
    if (!history.is_defined || !history.is_kernels_own) need_values();
  });
}

void Core::store(const Local& place, int64_t bytes) {
  write(place, {.size = bytes});
  if (is_dry()) {
    place.memory->shadow.update({place.offset, bytes},
                                [](Range /*part*/, History& history) { history.is_kernels_own = true; });
  }
}

}  // namespace tilecalc::sim
