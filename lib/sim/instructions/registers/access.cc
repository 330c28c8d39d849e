#include "lib/sim/instructions/registers/access.h"

#include <cstring>

namespace tilecalc::sim {
namespace {

/// Nothing orders a function's load after its own store but a barrier, or their having one register.
void check_against_stores(Core& core, int64_t offset, const void* target) {
  const StateOf950& state = core.registers.of_950;
  if (state.function_depth == 0 || offset < 0 || offset / kBlockBytes >= std::ssize(state.stores)) return;
  const RecentStore& store = state.stores[offset / kBlockBytes];
  if (store.period != state.period || store.source == target || ((store.bytes >> (offset % kBlockBytes)) & 1U) == 0) {
    return;
  }
  Origin other = core.origin();
  other.site = store.site;
  core.run.findings.add(Hazard::kPipeRace, Severity::kWarning, core.origin(), other, [&] {
    return fmt::format(
        "{} reads byte {} of UB, which this vector function stores from another register at {}, without "
        "LocalMemBar<VEC_STORE, VEC_LOAD> between them",
        core.name(), offset, core.run.sites.place_of(store.site));
  });
}

void remember_store(Core& core, Range bytes, const void* source) {
  StateOf950& state = core.registers.of_950;
  if (state.function_depth == 0) return;
  const int64_t end = ceil_div(bytes.end(), kBlockBytes);
  if (std::ssize(state.stores) < end) state.stores.resize(end);
  for (int64_t block = bytes.begin / kBlockBytes; block < end; ++block) {
    const Range part = bytes.shifted(-block * kBlockBytes).within({.size = kBlockBytes});
    RecentStore& store = state.stores[block];
    const auto bits = static_cast<uint32_t>(((uint64_t{1} << part.size) - 1) << part.begin);
    store = {.source = source,
             .period = state.period,
             .bytes = store.period == state.period ? store.bytes | bits : bits,
             .site = core.origin().site};
  }
}

}  // namespace

Local place_at(const Core& core, uint64_t address, int64_t alignment) {
  return core.local({.address = address, .bits = 8}, "address", alignment);
}

int64_t written_together(const Local& place, Range bytes) {
  if (place.offset + bytes.begin < 0) return 0;
  int64_t count = 0;
  bool has_ended = false;
  Access first;
  place.memory->shadow.visit(bytes.shifted(place.offset), [&](Range part, const History& history) {
    if (count == 0) first = history.write;
    const Access& write = history.write;
    has_ended = has_ended || !history.is_defined || write.time != first.time || write.pipe != first.pipe ||
                write.core != first.core;
    if (!has_ended) count += part.size;
  });
  return count;
}

int64_t declare_load(Core& core, const Local& place, Range bytes, const void* target) {
  const int64_t first = place.offset + bytes.begin;
  const int64_t size = place.memory->facts.size;
  // The 8 KiB that the device keeps for itself follow, and can be read.
  constexpr int64_t kReservedBytes = 8192;
  if (first < 0 || first + bytes.size > size + kReservedBytes) core.read(place, bytes);
  bytes.size = std::clamp<int64_t>(size - first, 0, bytes.size);
  const int64_t checked = written_together(place, bytes);
  check_against_stores(core, first, target);
  core.read(place, {bytes.begin, checked});
  core.glance(place, {bytes.begin + checked, bytes.size - checked});
  return bytes.size;
}

void load_bytes(Core& core, const Local& place, Range bytes, const void* target, std::byte* room) {
  const int64_t count = declare_load(core, place, bytes, target);
  if (core.is_dry()) return;
  std::memcpy(room, place.data + bytes.begin, count);
  std::memset(room + count, 0, bytes.size - count);
}

void declare_store(Core& core, Local place, Range bytes, const void* source) {
  if (bytes.size <= 0) return;
  // The store belongs to the buffer in which it starts, unless pools share that memory.
  const Range first{.begin = place.offset + bytes.begin, .size = 1};
  const UbBuffer* own = core.buffers.holder_of(first);
  if (own != nullptr && first.begin + bytes.size > own->bytes.end() && core.buffers.holder_of(first, own) == nullptr) {
    place.buffer = static_cast<int32_t>(own - core.buffers.all.data()) + 1;
  }
  core.write(place, bytes);
  remember_store(core, bytes.shifted(place.offset), source);
}

}  // namespace tilecalc::sim
