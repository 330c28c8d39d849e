// Sums, maxima and minima of pairs, blocks, repeats or a whole operand.

#include <cstring>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {
namespace {

template <class Value>
struct Partial {
  Value value = 0;
  int64_t lane = -1;  // of an extreme; or -1 if no lane is active

  /// The first of equal extremes wins.
  void take_extreme(Fold fold, Partial other) {
    if (other.lane >= 0 && (lane < 0 || is_more_extreme(fold, other.value, value))) *this = other;
  }
};

template <class Value>
Value added(Value left, Value right, Type type) {
  std::array values = {left, right};
  return sum_pairwise(std::span<Value>(values), type);
}

/// Reduces `group` lanes at a time. `take(repeat, index, partial)` is called for each group with an active lane.
template <class Value, class Take>
void reduce_groups(const Core& core, Fold fold, const Lanes& lanes, const Local& source, int64_t group, Take take) {
  Batch<Value> values{};
  for (int64_t number = 0; number < lanes.repeats(); ++number) {
    const Range repeat = lanes.repeat(number);
    if (!core.is_dry()) lanes.load(source, repeat, values);
    std::fill(values.begin() + repeat.size, values.begin() + lanes.of_repeat(), 0);
    std::array<Partial<Value>, kRepeatBytes / 4> partials{};
    lanes.for_each_active(repeat, [&](Range run) {
      const int64_t step = fold == Fold::kSum || core.is_dry() ? group : 1;
      for (int64_t lane = run.begin - repeat.begin; lane < run.end() - repeat.begin; lane = align_up(lane + 1, step)) {
        partials.at(lane / group).take_extreme(fold, {values[lane], lane});
      }
    });
    for (int64_t index = 0; index < lanes.of_repeat() / group; ++index) {
      Partial<Value>& partial = partials.at(index);
      if (partial.lane < 0) continue;
      if (fold == Fold::kSum && !core.is_dry()) {
        partial.value = sum_pairwise(std::span(values).subspan(index * group, group), source.type);
      }
      take(number, index, partial);
    }
  }
}

/// Writes a result as the layout says, with the index as the bits of an integer.
template <class Value>
void put(Core& core, const Local& target, int64_t offset, Reduction::Layout layout, Partial<Value> result) {
  const int64_t size = target.bits / 8;
  const uint64_t value = scalar_of<Value>(result.value, target.type).bytes;
  const auto index = static_cast<uint64_t>(result.lane);
  const bool has_index_first = layout == Reduction::kIndexValue || layout == Reduction::kIndex;
  std::array<std::byte, 2 * sizeof(uint64_t)> bytes{};
  std::memcpy(bytes.data(), has_index_first ? &index : &value, sizeof index);
  if (layout < Reduction::kValue) std::memcpy(&bytes.at(size), has_index_first ? &value : &index, size);
  const std::array<int64_t, 4> sizes = {2 * size, 2 * size, size, sizeof(uint32_t)};
  core.write(target, {offset, sizes.at(layout)});
  if (!core.is_dry()) std::memcpy(target.data + offset, bytes.data(), sizes.at(layout));
}

template <class Value>
void reduce_parts(Core& core, const Reduction& call, const Lanes& lanes, const Local& source) {
  const int64_t size = source.bits / 8;
  const std::array<int64_t, 3> groups = {2, kBlockBytes / size, lanes.of_repeat()};
  const int64_t group = groups.at(call.group);
  int64_t result_bytes = call.layout == Reduction::kValue ? size : 2 * size;
  if (call.layout == Reduction::kIndex) result_bytes = sizeof(uint32_t);
  const int64_t unit = result_bytes * lanes.of_repeat() / group;
  const Local target = core.local(call.target, "dst", std::min(unit, kBlockBytes));
  const int64_t stride = core.narrowed(target.repeat_stride, 16, "dstRepStride") * unit;
  Partial<Value> extreme;
  Value sum = 0;
  reduce_groups<Value>(core, call.fold, lanes, source, group,
                       [&](int64_t repeat, int64_t index, Partial<Value> partial) {
                         put(core, target, (repeat * stride) + (index * result_bytes), call.layout, partial);
                         extreme.take_extreme(call.fold, {partial.value, partial.lane + (repeat * lanes.of_repeat())});
                         sum = added(sum, partial.value, source.type);
                       });
  if (call.group != Reduction::kRepeat) return;
  (call.fold == Fold::kSum ? core.registers.sum : core.registers.extreme) =
      scalar_of<Value>(call.fold == Fold::kSum ? sum : extreme.value, source.type);
  if (call.fold != Fold::kSum) core.registers.extreme_index = extreme.lane;
}

template <class Value>
void reduce_all(Core& core, const Reduction& call, const Lanes& lanes, const Local& source) {
  const int64_t size = source.bits / 8;
  const bool adds_in_order = call.fold == Fold::kSum && call.extent.form == Extent::kCount && !core.is_950();
  Partial<Value> result;
  std::vector<Value> sums;
  reduce_groups<Value>(core, call.fold, lanes, source, lanes.of_repeat(),
                       [&](int64_t repeat, int64_t /*index*/, Partial<Value> partial) {
                         result.take_extreme(call.fold, {partial.value, partial.lane + (repeat * source.repeat_stride *
                                                                                        kBlockBytes / size)});
                         sums.push_back(partial.value);
                       });
  if (call.fold == Fold::kSum && !adds_in_order) result.value = sum_pairwise(std::span(sums), source.type);
  if (core.is_950()) {
    // The 950 does all of it in a vector function.
    if (call.fold == Fold::kSum) core.registers.sum = scalar_of<Value>(result.value, source.type);
    return put(core, core.local(call.target, "dst", size), 0, call.layout, result);
  }
  if (adds_in_order) {
    result.value = 0;
    for (const Value sum : sums) {
      result.value = added(result.value, sum, source.type);
    }
    core.registers.sum = scalar_of<Value>(result.value, source.type);
  } else {
    const Range used{.size = lanes.repeats() * size * (call.fold == Fold::kSum ? 1 : 2)};
    core.write_scratch(core.local(call.work, "sharedTmpBuffer", size), used);
  }
  // The scalar unit fetches the result and stores it, with flags before and after.
  core.clocks.order(Pipe::kV, Pipe::kS);
  core.begin(call.name, Pipe::kS);
  put(core, core.local(call.target, "dst", size), 0, call.layout, result);
  core.clocks.order(Pipe::kS, Pipe::kV);
  core.clocks.order(Pipe::kS, Pipe::kMte3);
}

}  // namespace

void execute(Core& core, const Reduction& call) {
  core.begin(call.name, Pipe::kV);
  require_type(core, call.source.type, kFloats, call.group < Reduction::kRepeat ? kFloats : kIntegers | kLongIntegers);
  require_type(core, call.target.type, {call.source.type});
  // The calls for a whole operand loop over any number of repeats.
  const Lanes lanes(core, call.extent, call.source.bits, call.group == Reduction::kAll ? 16 : 8);
  if (lanes.count() == 0) return;
  const Local source = lanes.operand(call.source, "src", 16);
  lanes.read(source);
  with_value_type(source.type, [&]<class Value>(Value) {
    call.group == Reduction::kAll ? reduce_all<Value>(core, call, lanes, source)
                                  : reduce_parts<Value>(core, call, lanes, source);
  });
}

}  // namespace tilecalc::sim
