// The checks of a core's accesses to its UB.

#include "lib/sim/core.h"

namespace tilecalc::sim {
namespace {

std::string bytes_text(Range bytes, std::string_view whose) {
  return fmt::format("bytes {} to {} of {}", bytes.begin, bytes.end() - 1, whose);
}

/// Counts the bytes from the start of the operand's buffer, if it has one.
std::string describe(const Core& core, const Local& operand, Range bytes_of_ub) {
  if (operand.buffer == 0) return bytes_text(bytes_of_ub, "UB");
  const UbBuffer& buffer = core.buffers.all[operand.buffer - 1];
  return bytes_text(bytes_of_ub.shifted(-buffer.bytes.begin), core.name_of(buffer));
}

}  // namespace

std::string Core::name_of(const UbBuffer& buffer) const { return run.sites.name_at(buffer.site); }

bool Core::is_local(uint64_t address) const {
  const int64_t offset = run.space.offset_of(address);
  return -AddressSpace::kUbAddresses < offset && offset < AddressSpace::kUbAddresses;
}

Local Core::local(const Operand& operand, std::string_view role, int64_t alignment) const {
  if (!is_local(operand.address) || operand.buffer < 0 || operand.buffer > std::ssize(buffers.all)) {
    stop(Hazard::kBadArgument, "{}'s {} is not in UB: the tensor has not been taken from a buffer", name_, role);
  }
  const int64_t offset = run.space.offset_of(operand.address);
  if (offset % alignment != 0) {
    const int64_t start = operand.buffer > 0 ? buffers.all[operand.buffer - 1].bytes.begin : 0;
    stop(Hazard::kMisaligned, "{}'s {} starts at byte {} of {}, which is no multiple of {}", name_, role,
         offset - start, operand.buffer > 0 ? name_of(buffers.all[operand.buffer - 1]) : "UB", alignment);
  }
  return {operand, offset, run.space.first() + offset, role};
}

Range Core::checked(const Local& operand, Range bytes, Touch touch) {
  const Range in_ub = bytes.shifted(operand.offset);
  const Launch& launch = run.launch;
  const UbBuffer* own = operand.buffer > 0 ? &buffers.all[operand.buffer - 1] : nullptr;
  const bool is_overrun = own != nullptr && own->bytes.within(in_ub).size < in_ub.size;
  if (is_overrun) {
    const UbBuffer* other = touch == Touch::kWrite ? buffers.holder_of(in_ub, own) : nullptr;
    const Severity severity = other != nullptr ? Severity::kFailure : Severity::kWarning;
    run.findings.add(Hazard::kBufferOverrun, severity, origin(), {.site = own->site}, [&] {
      return fmt::format("{} {} {}, which has {} bytes{}", name_, verb_for(touch), describe(*this, operand, in_ub),
                         own->bytes.size, other != nullptr ? ", and so overwrites " + name_of(*other) : "");
    });
  }
  const bool is_outside = in_ub.begin < 0 || in_ub.end() > launch.ub_size;
  // A buffer that passes the end has been reported where it was reserved.
  if ((is_outside || in_ub.end() > launch.ub_offered) && (own == nullptr || is_overrun)) {
    report(Hazard::kUbOverflow, is_outside ? Severity::kFailure : Severity::kWarning,
           "{} {} {}, of which tiling is offered {} bytes", name_, verb_for(touch), bytes_text(in_ub, "UB"),
           launch.ub_offered);
  }
  if (is_outside) throw Stopped();
  if (!is_dry() || now_.pipe == Pipe::kS) ub_in_use_ = std::max(ub_in_use_, in_ub.end());
  // What a read takes from a neighbour is padding, whose races do no harm.
  return is_overrun && touch == Touch::kRead && own->bytes.within(in_ub).size > 0 ? own->bytes.within(in_ub) : in_ub;
}

void Core::read(const Local& operand, Range bytes) {
  if (bytes.size <= 0) return;
  const auto fill = [&](Range part) {
    fill_undefined(run.space.first() + part.begin, part.size, [&] { return describe(*this, operand, part); });
  };
  const Range kept = checked(operand, bytes, Touch::kRead);
  if (kept.size < bytes.size) {
    ub_shadow_.visit(bytes.shifted(operand.offset), [&](Range part, const History& history) {
      if (!history.is_defined) fill(part);
    });
  }
  ub_shadow_.update(kept, [&](Range part, History& history) {
    if (!history.is_defined) fill(part);
    record(history, Touch::kRead, [&](const Access& earlier) {
      report_race(earlier, Touch::kRead, false, [&] { return describe(*this, operand, part); });
    });
  });
}

void Core::write(const Local& operand, Range bytes) {
  if (bytes.size <= 0) return;
  ub_shadow_.update(checked(operand, bytes, Touch::kWrite), [&](Range part, History& history) {
    record(history, Touch::kWrite, [&](const Access& earlier) {
      report_race(earlier, Touch::kWrite, false, [&] { return describe(*this, operand, part); });
    });
  });
}

void Core::spoil(Range bytes_of_ub) {
  if (bytes_of_ub.size <= 0) return;
  ub_shadow_.update(bytes_of_ub, [](Range /*part*/, History& history) { history.is_defined = false; });
}

void Core::load(const Local& place, int64_t bytes) {
  read(place, {.size = bytes});
  if (!is_dry()) return;
  ub_shadow_.visit({place.offset, bytes}, [&](Range /*part*/, const History& history) {
    if (!history.is_defined || !history.is_kernels_own) need_values();
  });
}

void Core::store(const Local& place, int64_t bytes) {
  write(place, {.size = bytes});
  if (is_dry()) {
    ub_shadow_.update({place.offset, bytes}, [](Range /*part*/, History& history) { history.is_kernels_own = true; });
  }
}

}  // namespace tilecalc::sim
