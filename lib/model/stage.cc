#include "lib/model/stage.h"

#include <algorithm>
#include <stdexcept>

#include "lib/base/numbers.h"

namespace tilecalc {
namespace {

struct MemoryFacts {
  Memory memory;
  std::string_view name;
  std::string_view code;
  Hazard overflow;
  int64_t Platform::* size;
  int64_t (Platform::*offered)() const = nullptr;  // null if tiling is offered all of it
};

// In the order of the enum.
constexpr auto kFacts = std::to_array<MemoryFacts>({
    {Memory::kUb, "UB", "ub", Hazard::kUbOverflow, &Platform::ub_size, &Platform::ub_offered},
    {Memory::kL1, "L1", "l1", Hazard::kL1Overflow, &Platform::l1_size, &Platform::l1_offered},
    {Memory::kL0a, "L0A", "l0a", Hazard::kL0Overflow, &Platform::l0a_size},
    {Memory::kL0b, "L0B", "l0b", Hazard::kL0Overflow, &Platform::l0b_size},
    {Memory::kL0c, "L0C", "l0c", Hazard::kL0Overflow, &Platform::l0c_size},
    {Memory::kBiasTable, "bias table", "bt", Hazard::kBtOverflow, &Platform::bt_size},
});

const MemoryFacts& facts_of(Memory memory) { return kFacts[static_cast<size_t>(memory)]; }

void check_memory(const Stage& stage, const MemoryFacts& facts, int64_t used, const Platform& platform,
                  Warnings& warnings) {
  const int64_t size = platform.*facts.size;
  const int64_t offered = capacity_of(facts.memory, platform);
  if (used <= offered) return;
  // Buffers lie in order, so this is the first one that ends outside.
  int64_t end = 0;
  const auto outside = std::ranges::find_if(stage.buffers, [&](const Buffer& buffer) {
    if (buffer.memory == facts.memory) end = saturating_add(end, buffer.total());
    return end > offered;
  });
  const bool is_touched = std::any_of(outside, stage.buffers.end(), [&](const Buffer& buffer) {
    return buffer.memory == facts.memory && buffer.is_touched;
  });
  const std::string_view remark = is_touched ? "" : ", but it is only reserved and never touched";
  if (offered == size) {
    warn(warnings, facts.overflow, "stage '{}' reserves {} bytes of a core's {} of {}: buffer '{}' does not fit{}",
         stage.name, used, size, facts.name, outside->name, remark);
  } else {
    warn(warnings, facts.overflow,
         "stage '{}' reserves {} bytes of a core's {} of {}, of which {} are offered: buffer '{}' does not fit{}",
         stage.name, used, size, facts.name, offered, outside->name, remark);
  }
}

}  // namespace

std::string_view to_text(Memory memory) { return facts_of(memory).name; }
std::string_view code_of(Memory memory) { return facts_of(memory).code; }
Hazard overflow_of(Memory memory) { return facts_of(memory).overflow; }

int64_t capacity_of(Memory memory, const Platform& platform) {
  const MemoryFacts& facts = facts_of(memory);
  return facts.offered != nullptr ? (platform.*facts.offered)() : platform.*facts.size;
}

int64_t Buffer::total() const { return saturating_multiply(bytes, copies); }

const Buffer& Stage::buffer(std::string_view buffer_name) const {
  const auto index = index_of(buffers, buffer_name);
  if (!index) throw std::logic_error(fmt::format("stage '{}' has no buffer '{}'", name, buffer_name));
  return buffers[*index];
}

int64_t Stage::bytes(Memory memory) const {
  int64_t total = 0;
  for (const Buffer& buffer : buffers) {
    if (buffer.memory == memory) total = saturating_add(total, buffer.total());
  }
  return total;
}

MemoryBytes check_capacity(const Stage& stage, const Platform& platform, Warnings& warnings) {
  MemoryBytes used{};
  for (size_t index = 0; index < used.size(); ++index) {
    used[index] = stage.bytes(kMemories[index]);
    check_memory(stage, kFacts[index], used[index], platform, warnings);
  }
  return used;
}

}  // namespace tilecalc
