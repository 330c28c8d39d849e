#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "lib/sim/launch.h"
#include "lib/sim/shadow.h"

namespace tilecalc::sim {

/// What a launch's chip has of one kind of memory.
struct MemoryFacts {
  std::string_view name;
  Hazard overflow;
  int64_t size;
  int64_t offered;  // to tiling
};

MemoryFacts facts_of(MemoryKind kind, const Launch& launch);

/// How many bytes of L0A or L0B go with one byte of its companion.
inline int64_t companion_ratio(const Launch& launch) { return launch.architecture == Architecture::k950 ? 16 : 4; }

/// One memory of one core. Its history counts bytes as `AddressSpace` does, from `base_of(kind)` on.
class LocalMemory {
 public:
  LocalMemory(MemoryKind which, const Launch& launch, std::pmr::memory_resource* shadow_memory)
      : kind(which), facts(facts_of(which, launch)), shadow(shadow_memory) {}

  /// Returns the place of an offset among the engine's addresses. It holds until the core pauses.
  std::byte* at(int64_t offset) { return (window_ != nullptr ? window_ : storage()) + (offset - base_of(kind)); }

  // A kernel's own code loads from UB, so the running core's is moved to the address that the kernel knows.
  void enter(std::byte* window);
  void leave(bool is_for_good);

  MemoryKind kind;
  MemoryFacts facts;
  Shadow shadow;
  int64_t in_use = 0;  // how much must be kept while other cores run

 private:
  std::byte* storage();

  std::unique_ptr<std::byte[]> storage_;  // NOLINT(modernize-avoid-c-arrays): a vector would touch every page
  std::byte* window_ = nullptr;
};

/// The memories of one block's cores, which reach into each other's. Each is made when it is first used.
class BlockMemories {
 public:
  static constexpr int kMostCores = 3;

  BlockMemories(const Launch& launch, std::pmr::memory_resource* shadow_memory)
      : launch_(launch), shadow_memory_(shadow_memory) {}

  /// `slot` is the position in the block of the core whose UB is meant. Any other memory is the cube core's.
  LocalMemory& of(MemoryKind kind, int slot) {
    auto& memory = memories_.at(kind == MemoryKind::kUb ? slot : kMostCores - 1 + static_cast<size_t>(kind));
    return memory ? *memory : memory.emplace(kind, launch_, shadow_memory_);
  }

 private:
  const Launch& launch_;
  std::pmr::memory_resource* shadow_memory_;
  std::array<std::optional<LocalMemory>, kMostCores - 1 + kMemoryKinds> memories_;
};

}  // namespace tilecalc::sim
