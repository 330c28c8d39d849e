// Instructions that move elements within UB, or make them from scalars.

#include <cstring>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kTransposedBlocks = 16;

/// Declares reads at scattered offsets, with one call for each run of neighbours.
void read_scattered(Core& core, const Local& source, std::vector<int64_t> offsets, int64_t size) {
  std::ranges::sort(offsets);
  Range pending;
  for (const int64_t offset : offsets) {
    if (offset > pending.end()) core.read(source, std::exchange(pending, {.begin = offset}));
    pending.size = offset + size - pending.begin;
  }
  core.read(source, pending);
}

/// Each side is sixteen blocks, end to end. Of bytes, only one half of each block takes part.
void transpose(const BlockTranspose& call, int64_t size, const std::byte* from, std::byte* to) {
  const int64_t columns = size == 4 ? 8 : 16;
  for (int64_t row = 0; row < kTransposedBlocks; ++row) {
    for (int64_t column = 0; column < columns; ++column) {
      const int64_t source = (row * kBlockBytes) + (column * size) + (size == 1 && call.from_high_half ? 16 : 0);
      const int64_t target =
          size == 1 ? (column * kBlockBytes) + row + (call.to_high_half ? 16 : 0) : ((column * 16) + row) * size;
      std::memcpy(to + target, from + source, size);
    }
  }
}

/// Without a source, each lane gets the scalar.
void move_lanes(const Core& core, const Lanes& lanes, const Local& target, const Local& source, Scalar scalar) {
  if (source.is_given()) lanes.read(source);
  lanes.write(target);
  if (core.is_dry()) return;
  BatchBytes elements;
  if (!source.is_given()) {
    const int64_t size = target.bits / 8;
    repeat_element(&scalar, size, elements.data(), std::min(lanes.count(), kBatchLanes) * size);
  }
  lanes.for_each_batch(target, {&source}, [&](Range batch) {
    if (source.is_given()) lanes.load_bytes(source, batch, elements.data());
    lanes.store_bytes(elements.data(), batch, target);
  });
}

/// One repeat as an operand of its own, whose blocks keep their stride past the eighth.
Local long_repeat(Local operand, int64_t number) {
  const int64_t start = number * operand.repeat_stride * kBlockBytes;
  operand.address += start;
  operand.offset += start;
  operand.data += start;
  operand.repeat_stride = kBlocksOfRepeat * operand.block_stride;
  return operand;
}

}  // namespace

void execute(Core& core, const Move& call) {
  core.begin(call.name, Pipe::kV);
  require_type(core, call.target.type, kWords, kMovable);
  const Lanes lanes(core, call.extent, call.target.bits);
  if (lanes.count() == 0) return;
  const int stride_bits = call.source.is_given() ? 12 : 8;
  const Local target = lanes.operand(call.target, "dst", stride_bits);
  const Local source = call.source.is_given() ? lanes.operand(call.source, "src", stride_bits) : Local();
  if (!source.is_given() || !core.registers.is_counter_mode) {
    return move_lanes(core, lanes, target, source, call.scalar);
  }
  // Unlike other instructions, Copy keeps its repeats in counter mode, and the count is that of each.
  const int64_t repeats = core.narrowed(call.extent.repeats, 8, "repeatTime");
  for (int64_t number = 0; number < repeats; ++number) {
    move_lanes(core, lanes, long_repeat(target, number), long_repeat(source, number), {});
  }
}

void execute(Core& core, const Progression& call) {
  core.begin(call.name, Pipe::kV);
  require_type(core, call.target.type, kFloats | kSignedIntegers, {Type::kInt8, Type::kInt64});
  const Lanes lanes(core, call.extent, call.target.bits);
  if (lanes.count() == 0) return;
  const Local target = lanes.operand(call.target, "dst");
  lanes.write(target);
  if (core.is_dry()) return;
  const auto fill = [&]<class Value>(Batch<Value> values) {
    const auto first = value_at<Value>(target.type, &call.first);
    const auto step = value_at<Value>(target.type, &call.step);
    lanes.for_each_batch(target, {}, [&](Range batch) {
      for (int64_t index = 0; index < batch.size; ++index) {
        values[index] = first + (static_cast<Value>(batch.begin + index) * step);
      }
      lanes.store(std::span(values).first(batch.size), batch, target);
    });
  };
  is_float(target.type) ? fill(Batch<float>()) : fill(Batch<int64_t>());
}

void execute(Core& core, const Spread& call) {
  core.begin("Brcb", Pipe::kV);
  require_type(core, call.target.type, kWords, kMovable);
  const int64_t size = call.target.bits / 8;
  const int64_t of_block = kBlockBytes / size;
  const Lanes lanes(core, core.narrowed(call.repeats, 8, "repeatTime") * kRepeatBytes / size, call.target.bits);
  if (lanes.count() == 0) return;
  const Local target = lanes.operand(call.target, "dst", 12);
  const Local source = core.local(call.source, "src");
  core.read(source, {.size = lanes.count() / of_block * size});
  lanes.write(target);
  if (core.is_dry()) return;
  std::array<std::byte, kRepeatBytes> elements{};
  for (int64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
    for (int64_t block = 0; block < kBlocksOfRepeat; ++block) {
      repeat_element(source.data + (((repeat * kBlocksOfRepeat) + block) * size), size,
                     &elements.at(block * kBlockBytes), kBlockBytes);
    }
    lanes.store_bytes(elements.data(), lanes.repeat(repeat), target);
  }
}

void execute(Core& core, const Gathering& call) {
  core.begin(call.takes_blocks ? "Gatherb" : "Gather", Pipe::kV);
  require_type(core, call.target.type, kWords, kMovable);
  const int64_t size = call.target.bits / 8;
  const Lanes lanes =
      call.takes_blocks
          ? Lanes(core, core.narrowed(call.extent.repeats, 8, "repeatTime") * kRepeatBytes / size, call.target.bits)
          : Lanes(core, call.extent, call.target.bits);
  if (lanes.count() == 0) return;
  core.need_values();
  const Local target = lanes.operand(call.target, "dst", 12);
  const Local source = core.local(call.source, "src");
  const Local offsets = core.local(call.offsets, "srcOffset");
  const int64_t of_offset = call.takes_blocks ? kBlockBytes / size : 1;  // how many lanes follow one offset
  const auto offset_of = [&](int64_t lane) {
    return call.base + reinterpret_cast<const uint32_t*>(offsets.data)[lane / of_offset] + (lane % of_offset * size);
  };
  std::vector<int64_t> places;
  lanes.for_each_active({.size = lanes.count()}, [&](Range run) {
    core.read(offsets, offsets.bytes_of({run.begin / of_offset, run.size / of_offset}));
    for (int64_t lane = run.begin; lane < run.end(); ++lane) {
      const int64_t offset = places.emplace_back(offset_of(lane));
      if (lane % of_offset == 0 && offset % (of_offset * size) != 0) {
        core.stop(Hazard::kMisaligned, "{}'s offset number {} is {}, which is no multiple of {}", core.name(),
                  lane / of_offset, offset, of_offset * size);
      }
    }
  });
  read_scattered(core, source, places, size);
  lanes.write(target);
  BatchBytes elements;
  auto place = places.begin();
  for (int64_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
    const Range batch = lanes.repeat(repeat);
    lanes.for_each_active(batch, [&](Range run) {
      for (int64_t lane = run.begin; lane < run.end(); ++lane) {
        std::memcpy(&elements.at((lane - batch.begin) * size), source.data + *place++, size);
      }
    });
    lanes.store_bytes(elements.data(), batch, target);
  }
}

void execute(Core& core, const BlockTranspose& call) {
  core.begin(call.name, Pipe::kV);
  const Operand& model = call.targets[0];
  require_type(core, model.type, kWords | kBytes);
  const int64_t size = model.bits / 8;
  const int64_t repeats = core.narrowed(call.repeats, 8, "repeatTimes");
  const int64_t target_stride = core.narrowed(model.repeat_stride, 16, "dstRepStride") * kBlockBytes;
  const int64_t source_stride = core.narrowed(call.sources[0].repeat_stride, 16, "srcRepStride") * kBlockBytes;
  // A list of addresses holds only their offsets in UB.
  const auto local = [&](Operand operand, std::string_view role) {
    if (operand.buffer == 0) {
      operand.address = core.run.space.address_of(static_cast<uint32_t>(operand.address));
    }
    return core.local(operand, role);
  };
  const auto half_of = [&](bool is_high) { return size == 1 ? Range{is_high ? 16 : 0, 16} : Range{0, kBlockBytes}; };
  std::array<std::byte, kTransposedBlocks * kBlockBytes> from{};
  std::array<std::byte, kTransposedBlocks * kBlockBytes> to{};
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    const int64_t steps = repeats == 1 ? 1 : repeat;  // a single repeat starts one stride in
    for (int64_t block = 0; block < kTransposedBlocks; ++block) {
      const Local source = local(call.sources[block], "srcList");
      const Range half = half_of(call.from_high_half);
      core.read(source, half.shifted(steps * source_stride));
      if (!core.is_dry()) {
        std::memcpy(&from.at((block * kBlockBytes) + half.begin), source.data + (steps * source_stride) + half.begin,
                    half.size);
      }
    }
    if (!core.is_dry()) transpose(call, size, from.data(), to.data());
    for (int64_t block = 0; block < kTransposedBlocks; ++block) {
      const Local target = local(call.targets[block], "dstList");
      const Range half = half_of(call.to_high_half);
      core.write(target, half.shifted(steps * target_stride));
      if (!core.is_dry()) {
        std::memcpy(target.data + (steps * target_stride) + half.begin, &to.at((block * kBlockBytes) + half.begin),
                    half.size);
      }
    }
  }
}

}  // namespace tilecalc::sim
