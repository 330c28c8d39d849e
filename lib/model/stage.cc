#include "lib/model/stage.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "lib/base/numbers.h"

namespace tilecalc {
namespace {

struct MemoryFacts {
  Memory memory;
  std::string_view name;
  Hazard overflow;
  int64_t Platform::* size;
  int64_t (Platform::*offered)() const = nullptr;  // null if all of it is
};

// In the order of the enum.
constexpr auto kMemories = std::to_array<MemoryFacts>({
    {Memory::kUb, "UB", Hazard::kUbOverflow, &Platform::ub_size, &Platform::ub_offered},
    {Memory::kL1, "L1", Hazard::kL1Overflow, &Platform::l1_size, &Platform::l1_offered},
    {Memory::kL0a, "L0A", Hazard::kL0Overflow, &Platform::l0a_size},
    {Memory::kL0b, "L0B", Hazard::kL0Overflow, &Platform::l0b_size},
    {Memory::kL0c, "L0C", Hazard::kL0Overflow, &Platform::l0c_size},
    {Memory::kBiasTable, "bias table", Hazard::kBtOverflow, &Platform::bt_size},
});

int64_t total_bytes(const Buffer& buffer) { return saturating_multiply(buffer.bytes, buffer.copies); }

void check_memory(const Stage& stage, const MemoryFacts& facts, const Platform& platform, Warnings& warnings) {
  const int64_t used = stage.bytes(facts.memory);
  const int64_t size = platform.*facts.size;
  const int64_t offered = facts.offered != nullptr ? (platform.*facts.offered)() : size;
  if (used <= offered) return;
  // Buffers lie in order, so this is the first one that ends outside.
  int64_t end = 0;
  const auto outside = std::ranges::find_if(stage.buffers, [&](const Buffer& buffer) {
    if (buffer.memory == facts.memory) end = saturating_add(end, total_bytes(buffer));
    return end > offered;
  });
  if (offered == size) {
    warn(warnings, facts.overflow, "stage '{}' reserves {} bytes of a core's {} of {}: buffer '{}' does not fit",
         stage.name, used, size, facts.name, outside->name);
  } else {
    warn(warnings, facts.overflow,
         "stage '{}' reserves {} bytes of a core's {} of {}, of which {} are offered: buffer '{}' does not fit",
         stage.name, used, size, facts.name, offered, outside->name);
  }
}

}  // namespace

Hazard overflow_of(Memory memory) { return kMemories[static_cast<size_t>(memory)].overflow; }

const Buffer& Stage::buffer(std::string_view buffer_name) const {
  const auto index = index_of(buffers, buffer_name);
  if (!index) throw std::logic_error(fmt::format("stage '{}' has no buffer '{}'", name, buffer_name));
  return buffers[*index];
}

int64_t Stage::bytes(Memory memory) const {
  int64_t total = 0;
  for (const Buffer& buffer : buffers) {
    if (buffer.memory == memory) total = saturating_add(total, total_bytes(buffer));
  }
  return total;
}

void check_capacity(const Stage& stage, const Platform& platform, Warnings& warnings) {
  for (const MemoryFacts& facts : kMemories) check_memory(stage, facts, platform, warnings);
}

}  // namespace tilecalc
