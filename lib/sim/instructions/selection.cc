// Instructions that make a bit for each element, or follow such bits.

#include <bit>
#include <cstring>

#include "lib/base/numbers.h"
#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kReservedBytes = 8 * kKiB;
constexpr int64_t kHiddenScratchBytes = 64;
constexpr int64_t kRegisterBytes = sizeof(Registers::compared);

std::byte* compare_register(Core& core) { return reinterpret_cast<std::byte*>(core.registers.compared.data()); }

template <class Value>
void compare(const Comparison& call, const Lanes& lanes, const Local& left, const Local& right, std::byte* bits) {
  Batch<Value> lefts;
  Batch<Value> rights;
  std::fill_n(rights.begin(), lanes.of_repeat(), value_at<Value>(left.type, &call.scalar));
  for (int64_t number = 0; number < lanes.repeats(); ++number) {
    const Range repeat = lanes.repeat(number);
    lanes.load(left, repeat, lefts);
    if (right.is_given()) lanes.load(right, repeat, rights);
    for (int64_t first = 0; first < lanes.of_repeat(); first += 8) {
      unsigned byte = 0;
      for (unsigned bit = 0; bit < 8 && first + bit < repeat.size; ++bit) {
        byte |= unsigned{holds(call.relation, lefts[first + bit], rights[first + bit])} << bit;
      }
      *bits++ = static_cast<std::byte>(byte);
    }
  }
}

/// A comparison takes whole repeats, whatever the mask is. The 950 follows a count, and gives 0 for the rest.
int64_t compared_lanes(Core& core, const Comparison& call, int64_t of_repeat) {
  const bool has_count = call.extent.form == Extent::kCount;
  const bool is_counter_mode = core.registers.is_counter_mode && !has_count;
  const int64_t count = Lanes(core, call.extent, call.left.bits).count();
  if (has_count && core.is_950()) return count;
  if (has_count && count % of_repeat != 0) {
    core.report(Hazard::kTruncated, Severity::kWarning,
                "{} takes whole repeats of 256 bytes, so it drops the last {} of {} elements", call.name,
                count % of_repeat, count);
  }
  return is_counter_mode ? align_up(count, of_repeat) : align_down(count, of_repeat);
}

void use_hidden_scratch(Core& core) {
  const Range scratch{.begin = core.run.launch.ub_size - kReservedBytes, .size = kHiddenScratchBytes};
  const ReservedBuffer* holder = scratch.begin >= 0 ? core.buffers.holder_of(scratch) : nullptr;
  if (holder == nullptr) return;
  core.run.findings.add(Hazard::kUbReserved, Severity::kWarning, core.origin(), {.site = holder->site}, [&] {
    return fmt::format(
        "Select keeps scratch values at byte {} of UB, which is byte {} of {}; leave the last 8 KiB free",
        scratch.begin, scratch.begin - holder->bytes.begin, core.name_of(*holder));
  });
  core.spoil(scratch);
}

/// Returns the bits that a selection follows.
const std::byte* selecting_bits(Core& core, const Selection& call, const Lanes& lanes) {
  Operand given = call.bits;
  if (!given.is_given() && call.mode == 0) return compare_register(core);
  if (!given.is_given()) {
    core.need_values();
    given = {.address = core.run.space.address_of(static_cast<uint32_t>(core.registers.compared[0])), .bits = 8};
  }
  const Local bits = core.local(given, "selMask");
  core.read(bits, {.size = ceil_div(call.mode == 0 ? std::min(lanes.count(), lanes.of_repeat()) : lanes.count(), 8)});
  return bits.data;
}

bool is_kept_by_pattern(int64_t pattern, int64_t lane) {
  if (pattern <= 2) return lane % 2 == pattern - 1;
  return pattern == 7 || lane % 4 == pattern - 3;
}

bool needs_scratch(const Selection& call) {
  return call.mode == 1 ? call.has_scalar : call.mode == 2 && call.bits.is_given();
}

}  // namespace

void execute(Core& core, const Comparison& call) {
  core.begin(call.name, Pipe::kV);
  require_type(core, call.left.type, kFloats | Types{Type::kInt32}, kReals);
  if (!core.is_950() && call.left.type == Type::kInt32 && call.relation != Relation::kEqual) {
    core.stop(Hazard::kUnsupportedType, "this chip's {} has only CMPMODE::EQ for int32_t", call.name);
  }
  const Lanes lanes(core, compared_lanes(core, call, kRepeatBytes * 8 / call.left.bits), call.left.bits);
  if (lanes.count() == 0) return;
  const Local left = lanes.operand(call.left, "src0");
  const Local right = call.right.is_given() ? lanes.operand(call.right, "src1") : Local();
  lanes.read(left);
  if (right.is_given()) lanes.read(right);
  std::byte* bits = compare_register(core);
  if (call.target.is_given()) {
    const Local target = core.local(call.target, "dst");
    core.write(target, {.size = lanes.repeats() * lanes.of_repeat() / 8});
    bits = target.data;
  } else {
    require_type(core, left.type, kWords);
    core.require_range(lanes.repeats(), 1, 1, "count of repeats");
  }
  if (core.is_dry()) return;
  with_value_type(left.type, [&]<class Value>(Value) { compare<Value>(call, lanes, left, right, bits); });
}

void execute(Core& core, const CompareRegister& call) {
  core.begin(call.is_loaded ? "SetCmpMask" : "GetCmpMask", Pipe::kV);
  const Local tensor = core.local(call.tensor, "tensor", kRegisterBytes);
  call.is_loaded ? core.read(tensor, {.size = kRegisterBytes}) : core.write(tensor, {.size = kRegisterBytes});
  if (core.is_dry()) return;
  std::memcpy(call.is_loaded ? compare_register(core) : tensor.data,
              call.is_loaded ? tensor.data : compare_register(core), kRegisterBytes);
}

void execute(Core& core, const Selection& call) {
  core.begin("Select", Pipe::kV);
  require_type(core, call.target.type, kFloats, kMovable);
  if (call.mode < 0 || call.mode > 2 || (call.mode == 1) == call.otherwise.is_given()) {
    core.stop(Hazard::kBadArgument,
              "Select takes a scalar src1 in VSEL_TENSOR_SCALAR_MODE, and a tensor in the other modes");
  }
  const Lanes lanes(core, call.extent, call.target.bits);
  if (lanes.count() == 0) return;
  const Local target = lanes.operand(call.target, "dst");
  const Local chosen = lanes.operand(call.chosen, "src0");
  const Local otherwise = call.otherwise.is_given() ? lanes.operand(call.otherwise, "src1") : Local();
  if (needs_scratch(call) && !core.is_950()) use_hidden_scratch(core);
  const std::byte* bits = selecting_bits(core, call, lanes);
  lanes.read(chosen);
  if (otherwise.is_given()) lanes.read(otherwise);
  lanes.write(target);
  if (core.is_dry()) return;

  // The elements are moved as integers, so that a NaN keeps its bits.
  const auto as_integers = [](Local operand) {
    constexpr std::array kOfSize = {Type::kUint8, Type::kUint16, Type::kUint32, Type::kUint64};
    if (operand.is_given()) operand.type = kOfSize.at(std::countr_zero(operand.bits / 8U));
    return operand;
  };
  const auto scalar = static_cast<int64_t>(call.has_scalar ? call.scalar.bytes : core.registers.compared[0]);
  Batch<int64_t> firsts;
  Batch<int64_t> seconds;
  lanes.for_each_batch(target, {&chosen, &otherwise}, [&](Range batch) {
    const std::span<int64_t> values = lanes.load(as_integers(chosen), batch, firsts);
    if (otherwise.is_given()) lanes.load(as_integers(otherwise), batch, seconds);
    for (int64_t index = 0; index < batch.size; ++index) {
      const int64_t position = call.mode == 0 ? index % lanes.of_repeat() : batch.begin + index;
      if (bit_at(bits, position) == call.is_inverted) values[index] = otherwise.is_given() ? seconds[index] : scalar;
    }
    lanes.store(values, batch, as_integers(target));
  });
}

int64_t execute(Core& core, const Compaction& call) {
  core.begin("GatherMask", Pipe::kV);
  require_type(core, call.target.type, kWords, kBytes);
  if (call.bits.is_given()) {
    core.need_values();
  } else {
    core.require_range(call.pattern, 1, 7, "src1Pattern");
  }
  const int64_t size = call.target.bits / 8;
  const int64_t of_block = kBlockBytes / size;
  const int64_t count = call.has_count ? call.count : kRepeatBytes / size;
  core.require_range(count, 0, core.run.launch.ub_size, "mask");
  core.registers.is_counter_mode = false;
  const Local target = core.local(call.target, "dst");
  const Local source = core.local(call.source, "src0");
  const Local bits = call.bits.is_given() ? core.local(call.bits, "src1Pattern") : Local();
  const int64_t block_stride = core.narrowed(source.block_stride, 8, "src0BlockStride");
  const int64_t repeat_stride = core.narrowed(source.repeat_stride, 16, "src0RepeatStride");
  const int64_t bits_stride = core.narrowed(call.bits.repeat_stride, 8, "src1RepeatStride") * kBlockBytes;

  std::vector<std::byte> kept;
  for (int64_t repeat = 0, repeats = core.narrowed(call.repeats, 16, "repeatTimes"); repeat < repeats; ++repeat) {
    if (bits.is_given()) core.read(bits, {repeat * bits_stride, ceil_div(count, 8)});
    for (int64_t first = 0; first < count; first += of_block) {
      const Range block{((repeat * repeat_stride) + (first / of_block * block_stride)) * kBlockBytes,
                        std::min(of_block, count - first) * size};
      core.read(source, block);
      for (int64_t lane = first; lane < first + (block.size / size); ++lane) {
        if (!(bits.is_given() ? bit_at(bits.data + (repeat * bits_stride), lane)
                              : is_kept_by_pattern(call.pattern, lane))) {
          continue;
        }
        const std::byte* element = source.data + block.begin + ((lane - first) * size);
        kept.insert(kept.end(), element, element + size);
      }
    }
    if (std::ssize(kept) > core.run.launch.ub_size) break;
  }
  core.write(target, {.size = std::ssize(kept)});
  if (!core.is_dry()) std::ranges::copy(kept, target.data);
  return std::ssize(kept) / size;
}

}  // namespace tilecalc::sim
