// Stores of vector registers, and both ways for masks.

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/registers/access.h"
#include "lib/sim/instructions/registers/elements.h"

namespace tilecalc::sim {
namespace {

using enum Distribution::Kind;

constexpr int64_t kMaskBytes = kVectorBytes / 8;

void store_bytes(Core& core, const Local& place, Range bytes, const void* source, const std::byte* values) {
  declare_store(core, place, bytes, source);
  if (!core.is_dry()) std::memcpy(place.data + bytes.begin, values, bytes.size);
}

/// Calls `function(Range)` for each run of active elements among some, which each have `step` bits of the mask.
template <class Function>
void for_each_active(const MaskBits& mask, int64_t step, Range elements, Function function) {
  if (is_full(mask, step)) return function(elements);
  for (int64_t first = elements.begin, last = first; first < elements.end(); first = ++last) {
    while (last < elements.end() && bit_of(mask, last * step)) ++last;
    if (last > first) function(Range{first, last - first});
  }
}

void store_blocks(Core& core, const RegisterStore& call, const Local& place, const Elements& values) {
  const int64_t stride = core.narrowed(call.block_stride, 16, "dataBlockStride") * kBlockBytes;
  const int64_t size = values.size();
  for (int64_t first = 0, offset = 0; first < values.count(); first += kBlockBytes / size, offset += stride) {
    for_each_active(*call.mask, size, {first, kBlockBytes / size}, [&](Range run) {
      store_bytes(core, place, {offset + ((run.begin - first) * size), run.size * size}, call.source.data,
                  values.at(run.begin));
    });
  }
}

/// Stores what has been carried, and then these bytes, up to the last boundary of a block. The rest is carried on.
void append(Core& core, Carried& carried, uint64_t address, std::span<const std::byte> bytes, const void* source) {
  if (carried.count > 0 && carried.address != address) {
    core.report(Hazard::kBadArgument, Severity::kFailure,
                "{} does not start where the last store through its unaligned register ended, and that still holds {} "
                "bytes; call StoreUnAlignPost between them",
                core.name(), carried.count);
    carried.count = 0;
  }
  std::array<std::byte, (int64_t{2} * kVectorBytes) + kBlockBytes> joined{};
  std::memcpy(joined.data(), carried.bytes, carried.count);
  std::ranges::copy(bytes, joined.begin() + carried.count);
  const int64_t total = carried.count + std::ssize(bytes);
  const Local place = place_at(core, address - carried.count, 1);
  carried.address = address + bytes.size();
  carried.count = static_cast<int32_t>(std::min<int64_t>(total, (place.offset + total) & (kBlockBytes - 1)));
  store_bytes(core, place, {.size = total - carried.count}, source, joined.data());
  std::memcpy(carried.bytes, &joined.at(total - carried.count), carried.count);
}

void load_mask(Core& core, const MaskTransfer& call) {
  constexpr std::array kBytesOfKind = {kMaskBytes, kMaskBytes / 2, kMaskBytes * 2};
  const int64_t bytes = kBytesOfKind.at(call.kind);
  std::array<std::byte, 2 * kMaskBytes> loaded{};
  load_bytes(core, place_at(core, call.address, std::min(bytes, kBlockBytes)), {.size = bytes}, call.mask,
             loaded.data());
  *call.mask = {.follows_values = true};
  for (int64_t position = 0; position < kVectorBytes; ++position) {
    set_bit(*call.mask, position, bit_at(loaded.data(), position * bytes / kMaskBytes));
  }
}

}  // namespace

void execute(Core& core, const RegisterStore& call) {
  core.begin(call.name, Pipe::kV);
  const Distribution::Kind kind = call.distribution.kind;
  require_register_count(core, kind, call.second_source != nullptr);
  use_registers(core, {call.source.data, call.second_source},
                kind == kSingle || kind == kInterleaved ? nullptr : call.mask);
  const Elements values = Elements::of(call.source);
  const bool is_own_size =
      call.distribution.size == 0 || call.source.parts > 1 || (kind == kPlain && values.size() == 8);
  const int64_t size = is_own_size ? values.size() : call.distribution.size;
  const Local place = place_at(core, call.address, kind == kSingle ? size : kBlockBytes);
  if (kind == kSingle) return store_bytes(core, place, {.size = size}, call.source.data, values.at(0));
  const int64_t count = values.bytes() / size;
  std::array<std::byte, size_t{2} * kVectorBytes> arranged;
  if (kind == kInterleaved) {
    copy_strided(arranged.data(), 2 * size, values.at(0), size, size, count);
    copy_strided(&arranged.at(size), 2 * size, static_cast<const std::byte*>(call.second_source), size, size, count);
    return store_bytes(core, place, {.size = std::ssize(arranged)}, call.source.data, arranged.data());
  }
  require_known(core, *call.mask);
  if (kind == kBlocks) return store_blocks(core, call, place, values);
  const int64_t kept = kind == kPlain ? size : size / (kind == kHalved ? 2 : 4);
  const int64_t source_step = size;
  if (kept < size) copy_strided(arranged.data(), kept, values.at(0), source_step, kept, count);
  const std::byte* first = kept < size ? arranged.data() : values.at(0);
  for_each_active(*call.mask, size / call.source.parts, {.size = count}, [&](Range run) {
    store_bytes(core, place, {run.begin * kept, run.size * kept}, call.source.data, first + (run.begin * kept));
  });
}

void execute(Core& core, const UnalignedStore& call) {
  core.begin(call.name, Pipe::kV);
  Carried& carried = *call.carried;
  if (call.source.data == nullptr) {
    if (const int64_t count = std::exchange(carried.count, 0); count > 0) {
      store_bytes(core, place_at(core, carried.address - count, 1), {.size = count}, &carried,
                  reinterpret_cast<const std::byte*>(carried.bytes));
    }
    return;
  }
  use_registers(core, {call.source.data}, nullptr);
  const Elements values = Elements::of(call.source);
  uint64_t address = call.address;
  int64_t bytes = call.bytes;
  if (StateOf950& state = core.registers.of_950; bytes == UnalignedStore::kSqueezed) {
    bytes = std::exchange(state.squeezed_bytes, 0);
    address += std::exchange(state.squeezed_offset, state.squeezed_offset + bytes);
  }
  core.require_range(bytes / values.size(), 0, values.count(), "count of elements");
  place_at(core, address, values.step());
  append(core, carried, address, std::span(values.at(0), bytes), call.source.data);
}

void execute(Core& core, const MaskTransfer& call) {
  core.begin(call.name, Pipe::kV);
  if (call.kind != MaskTransfer::kStore) return load_mask(core, call);
  MaskBits kept;
  for (int64_t index = 0; index < kVectorBytes / call.step; ++index) {
    set_bit(kept, index, bit_of(*call.mask, index * call.step));
  }
  const auto bytes = std::as_bytes(std::span(kept.words)).first(kMaskBytes / call.step);
  const Local place = place_at(core, call.address, std::ssize(bytes));
  if (call.carried != nullptr) return append(core, *call.carried, call.address, bytes, call.mask);
  store_bytes(core, place, {.size = std::ssize(bytes)}, call.mask, bytes.data());
}

}  // namespace tilecalc::sim
