#include "lib/sim/instructions/lanes.h"

#include <algorithm>
#include <cstring>

#include "lib/sim/recorder.h"

namespace tilecalc::sim {
namespace {

constexpr uint64_t kWordBits = 64;
constexpr int64_t kMostMaskBits = 128;

/// The device takes a count as an int32.
int64_t count_in(const Core& core, uint64_t given) {
  const auto count = static_cast<int32_t>(given);
  core.require_range(count, 0, INT32_MAX, "count");
  return count;
}

}  // namespace

std::array<uint64_t, 2> leading_bits(uint64_t count) {
  const auto word = [](uint64_t bits) { return bits >= kWordBits ? UINT64_MAX : (uint64_t{1} << bits) - 1; };
  return {word(count), word(count - std::min(count, kWordBits))};
}

Lanes::Lanes(Core& core, int64_t count, int64_t widest_bits)
    : core_(core), of_repeat_(kRepeatBytes * 8 / widest_bits), count_(count), has_strides_(true) {}

Lanes::Lanes(Core& core, const Extent& extent, int64_t widest_bits, int repeat_bits) : Lanes(core, 0, widest_bits) {
  if (extent.form != Extent::kCount) {
    take_mask(extent, repeat_bits);
    return;
  }
  has_strides_ = false;
  count_ = count_in(core, extent.low);
  core.registers.reset_mask();
}

void Lanes::take_mask(const Extent& extent, int repeat_bits) {
  Registers& registers = core_.registers;
  if (extent.form == Extent::kLeading && !registers.is_counter_mode) {
    registers.mask = leading_bits(std::min<uint64_t>(extent.low, of_repeat_));
  } else if (extent.form != Extent::kCoreMask) {
    registers.mask = {extent.low, extent.high};
  }
  if (registers.is_counter_mode) {
    count_ = count_in(core_, registers.mask[0]);
    return;
  }
  count_ = core_.narrowed(extent.repeats, repeat_bits, "repeatTime") * of_repeat_;
  const auto [low, high] = leading_bits(of_repeat_);
  is_full_ = (registers.mask[0] & low) == low && (registers.mask[1] & high) == high;
  const auto is_active = [&](int64_t lane) {
    return ((registers.mask.at(lane / kWordBits) >> (lane % kWordBits)) & 1U) != 0;
  };
  for (int64_t lane = 0; !is_full_ && lane < std::min(of_repeat_, kMostMaskBits); ++lane) {
    if (!is_active(lane)) continue;
    if (lane == 0 || !is_active(lane - 1)) runs_.at(run_count_++).begin = static_cast<int16_t>(lane);
    ++runs_.at(run_count_ - 1).size;
  }
}

Local Lanes::operand(const Operand& given, std::string_view role, int stride_bits) const {
  Local local = core_.local(given, role);
  local.block_stride = has_strides_ ? core_.narrowed(given.block_stride, 16, "block stride") : 1;
  local.repeat_stride = has_strides_ ? core_.narrowed(given.repeat_stride, stride_bits, "repeat stride")
                                     : of_repeat_ * given.bits / 8 / kBlockBytes;
  return local;
}

bool Lanes::is_dense(const Local& operand) const {
  const bool repeats_abut =
      count_ <= of_repeat_ || operand.repeat_stride * kBlockBytes * 8 == of_repeat_ * operand.bits;
  return is_full_ && operand.block_stride == 1 && repeats_abut;
}

void Lanes::declare(const Local& operand, void (Core::*access)(const Local&, Range)) const {
  if (core_.recorder) {
    constexpr decltype(access) kWrite = &Core::write;
    core_.recorder->take({.first = operand.offset / kBlockBytes,
                          .block_stride = operand.block_stride,
                          .repeat_stride = operand.repeat_stride,
                          .is_written = access == kWrite},
                         repeats());
  }
  // A count that is far too large must not be walked to its end, so each run is declared as soon as it is complete.
  Range pending;
  for_each_piece(operand, {.size = count_}, [&](Range piece, int64_t element) {
    const Range bytes = operand.bytes_of({element, piece.size});
    if (pending.begin <= bytes.begin && bytes.begin <= pending.end() && pending.size <= core_.run.launch.ub_size) {
      pending.size = std::max(pending.end(), bytes.end()) - pending.begin;
    } else {
      (core_.*access)(operand, std::exchange(pending, bytes));
    }
  });
  (core_.*access)(operand, pending);
}

void Lanes::read(const Local& operand) const { declare(operand, &Core::read); }
void Lanes::write(const Local& operand) const { declare(operand, &Core::write); }

bool Lanes::are_independent(const Local& target, std::initializer_list<const Local*> sources) const {
  const auto bytes_in_ub = [&](const Local& operand) {
    return operand.bytes_of({.size = count_}).shifted(operand.offset);
  };
  return is_dense(target) && std::ranges::all_of(sources, [&](const Local* source) {
           const bool is_in_place = source->offset == target.offset && source->bits == target.bits;
           return !source->is_given() ||
                  (is_dense(*source) && (is_in_place || bytes_in_ub(*source).within(bytes_in_ub(target)).size == 0));
         });
}

void Lanes::load_bytes(const Local& operand, Range lanes, std::byte* room) const {
  for_each_piece(operand, lanes, [&](Range piece, int64_t element) {
    const Range bytes = operand.bytes_of({element, piece.size});
    std::memcpy(room + ((piece.begin - lanes.begin) * operand.bits / 8), operand.data + bytes.begin, bytes.size);
  });
}

void Lanes::store_bytes(const std::byte* elements, Range lanes, const Local& operand) const {
  for_each_piece(operand, lanes, [&](Range piece, int64_t element) {
    const Range bytes = operand.bytes_of({element, piece.size});
    std::memcpy(operand.data + bytes.begin, elements + ((piece.begin - lanes.begin) * operand.bits / 8), bytes.size);
  });
}

const std::byte* Lanes::view(const Local& operand, Range lanes, BatchBytes& room) const {
  if (is_dense(operand)) return operand.data + operand.bytes_of(lanes).begin;
  if (!is_full_) std::memset(room.data(), 0, operand.bytes_of(lanes).size);
  load_bytes(operand, lanes, room.data());
  return room.data();
}

// A call takes as much scratch memory as it is offered, up to a multiple of its operands. Only what it is sure to take
// counts here.
void use_scratch(Core& core, const Scratch& scratch, int64_t bytes,
                 const std::vector<std::pair<const Local*, int64_t>>& operands) {
  // The 950's library computes in registers, and so mostly needs none.
  if (bytes <= 0 || (core.is_950() && scratch.bytes < kBlockBytes)) return;
  const int64_t top = core.buffers.pools.front().used;
  Range taken = Range{top, bytes}.within({.size = core.run.launch.ub_offered});
  if (scratch.tensor.is_given()) {
    const Local tensor = core.local(scratch.tensor, "sharedTmpBuffer");
    if (scratch.bytes < kBlockBytes) {
      core.stop(Hazard::kBadArgument, "{}'s sharedTmpBuffer has only {} bytes", core.name(), scratch.bytes);
    }
    taken = {.begin = tensor.offset, .size = std::min(bytes, scratch.bytes)};
    if (tensor.buffer > 0) taken = taken.within(core.buffers.all[tensor.buffer - 1].bytes);
    core.write(tensor, {.size = taken.size});
  } else if (taken.size == 0) {
    core.report(Hazard::kUbOverflow, Severity::kFailure,
                "{} takes its scratch memory from the UB above the buffers, and these have left none", core.name());
  }
  bool overlaps = false;
  for (const auto& [operand, size] : operands) {
    if (!operand->is_given() || taken.within({operand->offset, size}).size == 0) continue;
    overlaps = true;
    core.report(Hazard::kScratchOverlap, Severity::kWarning, "{}'s scratch memory overlaps its {}", core.name(),
                operand->role);
  }
  if (!overlaps) core.spoil(taken);
}

}  // namespace tilecalc::sim
