#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "lib/model/platform.h"
#include "lib/model/warning.h"

namespace tilecalc {

inline constexpr int64_t kDoubleBuffer = 2;

/// A core's on-chip memories: the vector unit's unified buffer (UB), and those that feed the cube unit.
enum class Memory : uint8_t { kUb, kL1, kL0a, kL0b, kL0c, kBiasTable };

inline constexpr std::array kMemories = {Memory::kUb,  Memory::kL1,  Memory::kL0a,
                                         Memory::kL0b, Memory::kL0c, Memory::kBiasTable};

/// These give "L0A" for a person, and "l0a" for a program.
std::string_view to_text(Memory memory);
std::string_view code_of(Memory memory);

/// The bytes of this memory that tiling is offered.
int64_t capacity_of(Memory memory, const Platform& platform);

/// The hazard of this memory, or of a buffer in it, being too small.
Hazard overflow_of(Memory memory);

/// A reservation in one of a core's memories.
struct Buffer {
  std::string_view name;
  int64_t bytes;  // of one copy, which is what a tile must fit
  int64_t copies = 1;
  Memory memory = Memory::kUb;
  bool is_touched = true;  // false if the kernel reserves it and never uses it

  /// The bytes of all the copies. The count stops at the largest int64.
  int64_t total() const;
};

/// The buffers that a core holds at one time. The overflow warning, `explain` and the run all read this statement.
struct Stage {
  std::string_view name;
  std::vector<Buffer> buffers;

  const Buffer& buffer(std::string_view buffer_name) const;

  /// The bytes that it reserves of one memory. The count stops at the largest int64.
  int64_t bytes(Memory memory) const;
};

using Stages = std::vector<Stage>;

/// Bytes of each memory, in the order of `kMemories`.
using MemoryBytes = std::array<int64_t, kMemories.size()>;

/// Warns of each memory of which the stage reserves more than the platform offers, and returns what it reserves.
MemoryBytes check_capacity(const Stage& stage, const Platform& platform, Warnings& warnings);

}  // namespace tilecalc
