#include "lib/sim/instructions/registers/access.h"

#include <algorithm>
#include <cstring>

namespace tilecalc::sim {
namespace {

/// Nothing orders a function's load after its own store but a barrier, or their having one register.
std::optional<Site> unordered_store_at(const StateOf950& state, int64_t offset, const void* target) {
  if (state.function_depth == 0 || offset < 0 || offset / kBlockBytes >= std::ssize(state.stores)) return std::nullopt;
  const RecentStore& store = state.stores[offset / kBlockBytes];
  const bool is_stored = store.period == state.period && ((store.bytes >> (offset % kBlockBytes)) & 1U) != 0;
  return is_stored && store.source != target ? std::optional(store.site) : std::nullopt;
}

void report_unordered(const Core& core, int64_t offset, std::optional<Site> store) {
  if (!store) return;
  Origin other = core.origin();
  other.site = *store;
  core.run.findings.add(Hazard::kPipeRace, Severity::kWarning, core.origin(), other, [&] {
    return fmt::format(
        "{} reads byte {} of UB, which this vector function stores from another register at {}, without "
        "LocalMemBar<VEC_STORE, VEC_LOAD> between them",
        core.name(), offset, core.run.sites.place_of(*store));
  });
}

/// Within a vector function, `Core::begin` changes only the name.
void check(Core& core, const PendingLoad& load) {
  const Site site = core.origin().site;
  const std::string_view name = core.name();
  core.enter(load.site);
  core.begin(load.name, Pipe::kV);
  const Local place = place_at(core, load.address, 1);
  report_unordered(core, place.offset, load.unordered_store);
  core.read(place, {.size = written_together(place, {.size = load.bytes})});
  core.enter(site);
  core.begin(name, Pipe::kV);
}

bool is_empty(const MaskBits& mask) {
  return std::ranges::all_of(mask.words, [](uint64_t word) { return word == 0; });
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

void require_register_count(const Core& core, Distribution::Kind kind, bool has_two) {
  if ((kind == Distribution::kInterleaved) == has_two) return;
  core.stop(Hazard::kBadArgument, "{} takes two registers in an interleaved distribution, and one in any other",
            core.name());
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

void declare_load(Core& core, const Local& place, Range bytes, const void* target) {
  const int64_t first = place.offset + bytes.begin;
  report_unordered(core, first, unordered_store_at(core.registers.of_950, first, target));
  core.read(place, bytes);
}

void load_bytes(Core& core, const Local& place, Range bytes, const void* target, std::byte* room, bool can_wait) {
  const int64_t first = place.offset + bytes.begin;
  const int64_t size = place.memory->facts.size;
  // The 8 KiB that the device keeps for itself follow UB, and can be read.
  constexpr int64_t kReservedBytes = 8192;
  if (first < 0 || first + bytes.size > size + kReservedBytes) core.read(place, bytes);
  const Range inside{.begin = bytes.begin, .size = std::clamp<int64_t>(size - first, 0, bytes.size)};
  core.glance(place, inside);
  use_registers(core, {}, nullptr, target);
  if (StateOf950& state = core.registers.of_950; can_wait && state.function_depth > 0) {
    state.pending_loads.push_back({.target = target,
                                   .address = place.address + bytes.begin,
                                   .bytes = inside.size,
                                   .name = core.name(),
                                   .site = core.origin().site,
                                   .unordered_store = unordered_store_at(state, first, target)});
  } else {
    declare_load(core, place, {bytes.begin, written_together(place, inside)}, target);
  }
  if (core.is_dry()) return;
  std::memcpy(room, place.data + bytes.begin, inside.size);
  std::memset(room + inside.size, 0, bytes.size - inside.size);
}

void use_registers(Core& core, std::initializer_list<const void*> sources, const MaskBits* mask, const void* target) {
  std::vector<PendingLoad>& loads = core.registers.of_950.pending_loads;
  for (auto load = loads.begin(); load != loads.end();) {
    const bool is_source = std::ranges::find(sources, load->target) != sources.end();
    const bool is_used = is_source && (mask == nullptr || !is_empty(*mask));
    if (is_source) load->is_masked_out = !is_used;
    if (!is_used && load->target != target) {
      ++load;
      continue;
    }
    if (!load->is_masked_out) check(core, *load);
    load = loads.erase(load);
  }
}

void end_loads(Core& core) {
  std::vector<PendingLoad>& loads = core.registers.of_950.pending_loads;
  for (const PendingLoad& load : loads) {
    if (!load.is_masked_out) check(core, load);
  }
  loads.clear();
}

void declare_store(Core& core, Local place, Range bytes, const void* source) {
  if (bytes.size <= 0) return;
  // The store belongs to the buffer in which it starts, unless pools share that memory.
  const Range first{.begin = place.offset + bytes.begin, .size = 1};
  const ReservedBuffer* own = core.buffers.holder_of(first);
  if (own != nullptr && first.begin + bytes.size > own->bytes.end() && core.buffers.holder_of(first, own) == nullptr) {
    place.buffer = static_cast<int32_t>(own - core.buffers.all.data()) + 1;
  }
  core.write(place, bytes);
  remember_store(core, bytes.shifted(place.offset), source);
}

}  // namespace tilecalc::sim
