#include "lib/sim/local_memory.h"

#include <algorithm>

#include "lib/base/numbers.h"

namespace tilecalc::sim {

MemoryFacts facts_of(MemoryKind kind, const Launch& launch) {
  // No platform file states the sizes of the last three.
  const int64_t fix_buffer = launch.architecture == Architecture::k950 ? 4 * kKiB : 2 * kKiB;
  const int64_t of_a = launch.l0a_size / companion_ratio(launch);
  const int64_t of_b = launch.l0b_size / companion_ratio(launch);
  switch (kind) {
    case MemoryKind::kUb: return {"UB", Hazard::kUbOverflow, launch.ub_size, launch.ub_offered};
    case MemoryKind::kL1: return {"L1", Hazard::kL1Overflow, launch.l1_size, launch.l1_offered};
    case MemoryKind::kL0A: return {"L0A", Hazard::kL0Overflow, launch.l0a_size, launch.l0a_size};
    case MemoryKind::kL0B: return {"L0B", Hazard::kL0Overflow, launch.l0b_size, launch.l0b_size};
    case MemoryKind::kL0C: return {"L0C", Hazard::kL0Overflow, launch.l0c_size, launch.l0c_size};
    case MemoryKind::kBiasTable: return {"the bias table", Hazard::kBtOverflow, launch.bt_size, launch.bt_size};
    case MemoryKind::kFixBuffer: return {"Fixpipe's buffer", Hazard::kBtOverflow, fix_buffer, fix_buffer};
    case MemoryKind::kCompanionA: return {"the scales of L0A", Hazard::kL0Overflow, of_a, of_a};
    default: return {"the scales or indices of L0B", Hazard::kL0Overflow, of_b, of_b};
  }
}

std::byte* LocalMemory::storage() {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  if (!storage_) storage_ = std::make_unique_for_overwrite<std::byte[]>(facts.size);
  return storage_.get();
}

void LocalMemory::enter(std::byte* window) {
  if (in_use > 0) std::copy_n(storage(), in_use, window);
  window_ = window;
}

void LocalMemory::leave(bool is_for_good) {
  if (in_use > 0 && !is_for_good) std::copy_n(window_, in_use, storage());
  window_ = nullptr;
}

}  // namespace tilecalc::sim
