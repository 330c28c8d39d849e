#pragma once

#include "lib/sim/core.h"
#include "lib/sim/interface/registers.h"

// How the accesses of a vector function are declared. They go through pointers, which name no buffer.
namespace tilecalc::sim {

/// Checks that an address lies in UB.
Local place_at(const Core& core, uint64_t address, int64_t alignment);

/// Stops unless a load or a store has as many registers as its distribution takes.
void require_register_count(const Core& core, Distribution::Kind kind, bool has_two);

/// Returns how many of these bytes, from the first on, one instruction has written. That is 0 if none has.
int64_t written_together(const Local& place, Range bytes);

/// Declares a load, and copies its bytes. Those beyond UB are 0.
///
/// A right kernel loads whole registers past the end of its data, and masks the rest. So only the bytes that were
/// written together with the first are checked for races. Some registers are masked out wholly, so a load that
/// `can_wait` is checked only once `use_registers` shows that it matters.
void load_bytes(Core& core, const Local& place, Range bytes, const void* target, std::byte* room,
                bool can_wait = false);

/// The same for bytes that are all used, and that lie in UB.
void declare_load(Core& core, const Local& place, Range bytes, const void* target);

void declare_store(Core& core, Local place, Range bytes, const void* source);

/// Says that an instruction takes these registers under the mask, or wholly if that is null, and replaces `target`.
void use_registers(Core& core, std::initializer_list<const void*> sources, const MaskBits* mask,
                   const void* target = nullptr);

/// Checks the loads that still wait, unless they were masked out.
void end_loads(Core& core);

/// Ends a dry run if it does not know the mask.
inline void require_known(const Core& core, const MaskBits& mask) {
  if (mask.follows_values) core.need_values();
}

}  // namespace tilecalc::sim
