#pragma once

#include "lib/sim/core.h"
#include "lib/sim/interface/registers.h"

// How the accesses of a vector function are declared. They go through pointers, which name no buffer.
namespace tilecalc::sim {

/// Checks that an address lies in UB.
Local place_at(const Core& core, uint64_t address, int64_t alignment);

/// Returns how many of these bytes, from the first on, one instruction has written. That is 0 if none has.
int64_t written_together(const Local& place, Range bytes);

/// A right kernel loads whole registers past the end of its data, and masks the rest. So only the bytes that were
/// written together with the first are checked for bounds and races. Returns how many of the bytes UB has.
int64_t declare_load(Core& core, const Local& place, Range bytes, const void* target);

void declare_store(Core& core, Local place, Range bytes, const void* source);

/// Copies bytes that `declare_load` is to check. Those beyond UB are 0.
void load_bytes(Core& core, const Local& place, Range bytes, const void* target, std::byte* room);

/// Ends a dry run if it does not know the mask.
inline void require_known(const Core& core, const MaskBits& mask) {
  if (mask.follows_values) core.need_values();
}

}  // namespace tilecalc::sim
