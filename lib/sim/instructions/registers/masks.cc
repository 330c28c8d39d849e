// Instructions that make masks from numbers or from other masks.

#include <algorithm>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/registers/elements.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kMaskWords = kVectorBytes / 64;

uint64_t word_of(const MaskFunction& call, int64_t index) {
  const uint64_t left = call.left->words[index];
  const uint64_t right = call.right != nullptr ? call.right->words[index] : 0;
  const uint64_t mask = call.mask != nullptr ? call.mask->words[index] : UINT64_MAX;
  switch (call.kind) {
    case MaskFunction::kNot: return ~left & mask;
    case MaskFunction::kAnd: return left & right & mask;
    case MaskFunction::kOr: return (left | right) & mask;
    case MaskFunction::kXor: return (left ^ right) & mask;
    default: return (left & mask) | (right & ~mask);
  }
}

/// Positions count through both targets, and through both sources. Returns -1 for a bit that is 0.
int64_t source_of(const MaskFunction& call, int64_t position) {
  const int64_t half = call.number * kVectorBytes / 2;
  if (call.kind == MaskFunction::kUnpack) return position % 2 == 0 ? half + (position / 2) : -1;
  if (call.kind == MaskFunction::kPack) {
    return position / (kVectorBytes / 2) == call.number ? (position - half) * 2 : -1;
  }
  const int64_t count = kVectorBytes / call.number;
  const int64_t element = position / call.number;
  const int64_t source = call.kind == MaskFunction::kInterleave ? (element % 2 * count) + (element / 2)
                                                                : (element % count * 2) + (element / count);
  return (source * call.number) + (position % call.number);
}

}  // namespace

void execute(Core& core, const MaskMaking& call) {
  MaskBits mask{.follows_values = call.form == MaskMaking::kFromBits};
  const int64_t count = kVectorBytes / call.step;
  if (call.form == MaskMaking::kLeading) {
    for (int64_t index = 0; index < kMaskWords; ++index) {
      const int64_t bits = std::clamp<int64_t>((std::min(call.number, count) * call.step) - (index * 64), 0, 64);
      mask.words[index] = every_bit(call.step) & (bits == 64 ? UINT64_MAX : (uint64_t{1} << bits) - 1);
    }
  } else if (call.form == MaskMaking::kEvery) {
    for (int64_t index = 0; index < count; index += call.number) set_bit(mask, index * call.step);
  } else {
    const auto* bits =
        static_cast<const std::byte*>(call.form == MaskMaking::kFromBits ? call.bits : core.registers.mask.data());
    for (int64_t position = 0; position < kVectorBytes; ++position) {
      set_bit(mask, position, bit_at(bits, position / call.step));
    }
  }
  *call.target = mask;
}

void execute(Core& /*core*/, const MaskFunction& call) {
  const std::array sources = {call.left, call.right, call.mask};
  std::array<MaskBits, 2> results;
  results.fill({.follows_values = std::ranges::any_of(
                    sources, [](const MaskBits* each) { return each != nullptr && each->follows_values; })});
  if (call.kind <= MaskFunction::kSelect) {
    for (int64_t index = 0; index < kMaskWords; ++index) results[0].words[index] = word_of(call, index);
  } else {
    const int64_t count = int64_t{kVectorBytes} * (call.second_target != nullptr ? 2 : 1);
    for (int64_t position = 0; position < count; ++position) {
      const int64_t source = source_of(call, position);
      set_bit(results.at(position / kVectorBytes), position % kVectorBytes,
              source >= 0 && bit_of(*sources.at(source / kVectorBytes), source % kVectorBytes));
    }
  }
  *call.target = results[0];
  if (call.second_target != nullptr) *call.second_target = results[1];
}

}  // namespace tilecalc::sim
