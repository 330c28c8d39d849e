// Loads of vector registers, in all their distributions.

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/registers/access.h"
#include "lib/sim/instructions/registers/elements.h"
#include "lib/sim/instructions/values.h"

namespace tilecalc::sim {
namespace {

using enum Distribution::Kind;

constexpr int64_t kBlocksOfVector = kVectorBytes / kBlockBytes;

int64_t bytes_taken(Distribution::Kind kind, int64_t size) {
  switch (kind) {
    case kSingle: return size;
    case kOneBlock: return kBlockBytes;
    case kOneForEachBlock: return kBlocksOfVector * size;
    case kQuartered: return kVectorBytes / 4;
    case kHalved:
    case kUpsampled: return kVectorBytes / 2;
    default: return int64_t{2} * kVectorBytes;
  }
}

void distribute(const RegisterLoad& call, int64_t size, const std::byte* loaded) {
  auto* target = static_cast<std::byte*>(call.target.data);
  const int64_t count = kVectorBytes / size;
  switch (const Distribution::Kind kind = call.distribution.kind) {
    case kSingle:
    case kOneBlock: return repeat_element(loaded, bytes_taken(kind, size), target, kVectorBytes);
    case kOneForEachBlock:
      for (int64_t block = 0; block < kBlocksOfVector; ++block) {
        repeat_element(loaded + (block * size), size, target + (block * kBlockBytes), kBlockBytes);
      }
      return;
    case kHalved:
    case kQuartered: {
      const int64_t spread = kind == kHalved ? 2 : 4;
      std::memset(target, 0, kVectorBytes);
      return copy_strided(target, spread * size, loaded, size, size, count / spread);
    }
    case kUpsampled:
      copy_strided(target, 2 * size, loaded, size, size, count / 2);
      return copy_strided(target + size, 2 * size, loaded, size, size, count / 2);
    default:
      copy_strided(target, size, loaded, 2 * size, size, count);
      if (kind == kInterleaved) {
        copy_strided(static_cast<std::byte*>(call.second_target), size, loaded + size, 2 * size, size, count);
      }
  }
}

/// A block is loaded if any of its elements is active.
void load_blocks(Core& core, const RegisterLoad& call) {
  require_known(core, *call.mask);
  const Local place = place_at(core, call.address, kBlockBytes);
  const int64_t stride = core.narrowed(call.stride, 16, "dataBlockStride") * kBlockBytes;
  Elements loaded = Elements::zeros_like(call.target);
  for (int64_t block = 0; block < kBlocksOfVector; ++block) {
    if (static_cast<uint32_t>(call.mask->words[block / 2] >> (block % 2 * kBlockBytes)) == 0) continue;
    load_bytes(core, place, {block * stride, kBlockBytes}, call.target.data, loaded.at(0) + (block * kBlockBytes));
  }
  loaded.put(call.target.data);
}

/// The bytes up to the first boundary of a block come from the load before, or from `LoadUnAlignPre`.
void follow_carried(const Core& core, const RegisterLoad& call) {
  const uint64_t block = call.address / kBlockBytes;
  if (call.address % kBlockBytes != 0 && call.carried->address / kBlockBytes != block) {
    core.report(
        Hazard::kBadArgument, Severity::kFailure,
        "{} starts within a block that its unaligned register does not hold; call LoadUnAlignPre for this address",
        core.name());
  }
  call.carried->address = call.address + call.stride;
}

}  // namespace

void execute(Core& core, const RegisterLoad& call) {
  core.begin(call.name, Pipe::kV);
  const Distribution::Kind kind = call.distribution.kind;
  require_register_count(core, kind, call.second_target != nullptr);
  if (kind == kBlocks) return load_blocks(core, call);
  const int64_t size = call.distribution.size != 0 ? call.distribution.size : call.target.size;
  Elements loaded = Elements::zeros_like(call.target);
  if (kind == kPlain || kind == kUnaligned || call.target.parts > 1) {
    const Local place = place_at(core, call.address, kind == kUnaligned ? loaded.step() : kBlockBytes);
    if (call.carried != nullptr) follow_carried(core, call);
    load_bytes(core, place, {.size = loaded.bytes()}, call.target.data, loaded.at(0), true);
    return loaded.put(call.target.data);
  }
  const int64_t bytes = bytes_taken(kind, size);
  load_bytes(core, place_at(core, call.address, std::min(bytes, kBlockBytes)), {.size = bytes}, call.target.data,
             loaded.at(0), kind != kInterleaved);
  if (!core.is_dry()) distribute(call, size, loaded.at(0));
}

}  // namespace tilecalc::sim
