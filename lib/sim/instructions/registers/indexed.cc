// Gathers into a register, and scatters from one.

#include <algorithm>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/registers/access.h"
#include "lib/sim/instructions/registers/elements.h"
#include "lib/sim/instructions/values.h"

namespace tilecalc::sim {
namespace {

/// An active element, and its offset in UB from the call's address.
struct Place {
  int64_t offset;
  int64_t index;
};

/// Calls `function(Range)` for each run of neighbours. The places must be sorted.
template <class Function>
void for_each_run(std::span<const Place> places, int64_t size, Function function) {
  Range pending{.begin = places.front().offset};
  for (const Place& place : places) {
    if (place.offset > pending.end()) function(std::exchange(pending, {.begin = place.offset}));
    pending.size = place.offset + size - pending.begin;
  }
  function(pending);
}

/// Where the elements of one call lie far apart, one declaration for them all is much quicker than one for each.
void declare_gather(Core& core, const Local& base, std::span<const Place> places, int64_t size, const void* target) {
  const Range all{.begin = places.front().offset, .size = places.back().offset + size - places.front().offset};
  if (written_together(base, all) == all.size) return declare_load(core, base, all, target);
  for_each_run(places, size, [&](Range run) { core.read(base, run); });
}

int64_t offset_of(const Core& core, const IndexedAccess& call, const Elements& indices, int64_t index) {
  if (call.kind != IndexedAccess::kGatherBlocks) {
    return int64_t{static_cast<uint32_t>(indices.get(index))} * call.size;
  }
  const int64_t byte = index * call.size;
  const auto offset = static_cast<int64_t>(indices.get(byte / kBlockBytes));
  if (offset % kBlockBytes != 0) {
    core.stop(Hazard::kMisaligned, "{}'s index number {} is {}, which is no multiple of 32", call.name,
              byte / kBlockBytes, offset);
  }
  return offset + (byte % kBlockBytes);
}

}  // namespace

void execute(Core& core, const IndexedAccess& call) {
  core.begin(call.name, Pipe::kV);
  core.need_values();
  use_registers(core, {call.indices.data, call.kind == IndexedAccess::kScatter ? call.values.data : nullptr}, call.mask,
                call.kind == IndexedAccess::kScatter ? nullptr : call.values.data);
  const bool takes_blocks = call.kind == IndexedAccess::kGatherBlocks;
  const Local base = place_at(core, call.address, takes_blocks ? kBlockBytes : call.size);
  // A byte has the place of 16 bits in the register.
  Register shape = call.values;
  if (!takes_blocks) shape.size = std::max<uint8_t>(shape.size, 2);
  Elements values = call.kind == IndexedAccess::kScatter ? Elements::of(shape) : Elements::zeros_like(shape);
  const Elements indices = Elements::of(call.indices);
  if (call.size > values.size() || (!takes_blocks && indices.count() < values.count())) {
    core.stop(Hazard::kUnsupportedType, "this chip has no {} of {} with indices of {}", call.name, call.values.type,
              call.indices.type);
  }
  std::array<Place, kVectorBytes> room;
  size_t count = 0;
  for (int64_t index = 0; index < values.count(); ++index) {
    if (values.is_active(*call.mask, index)) room.at(count++) = {offset_of(core, call, indices, index), index};
  }
  const std::span places(room.data(), count);
  std::ranges::sort(places, {}, [](const Place& place) { return std::pair(place.offset, place.index); });
  if (call.kind != IndexedAccess::kScatter) {
    if (count > 0) declare_gather(core, base, places, call.size, shape.data);
    for (const auto [offset, index] : places) std::memcpy(values.at(index), base.data + offset, call.size);
    return values.put(shape.data);
  }
  if (count > 0) for_each_run(places, call.size, [&](Range run) { declare_store(core, base, run, shape.data); });
  for (const auto [offset, index] : places) std::memcpy(base.data + offset, values.at(index), call.size);
}

}  // namespace tilecalc::sim
