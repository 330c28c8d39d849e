// Instructions that move the elements of registers, or make them from a scalar or a mask.

#include <numeric>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/registers/access.h"
#include "lib/sim/instructions/registers/elements.h"
#include "lib/sim/instructions/values.h"

namespace tilecalc::sim {
namespace {

void interleave(const Shuffle& call, const Elements& left, const Elements& right) {
  std::array results = {left, left};
  const int64_t size = left.size();
  const int64_t half = left.count() / 2;
  for (int64_t result = 0; result < 2; ++result) {
    for (int64_t side = 0; side < 2; ++side) {
      const Elements& source = side == 0 ? left : right;
      if (call.kind == Shuffle::kInterleave) {
        copy_strided(results.at(result).at(side), 2 * size, source.at(result * half), size, size, half);
      } else {
        copy_strided(results.at(result).at(side * half), size, source.at(result), 2 * size, size, half);
      }
    }
  }
  results[0].put(call.target.data);
  results[1].put(call.second_target);
}

/// A pair of registers has as many elements as the one with the narrower type, so it has no halves to choose from.
void pack(const Shuffle& call, const Elements& source, Elements& results) {
  const int64_t count = std::min(source.count(), results.count());
  const int64_t first = call.scalar.bytes != 0 && source.count() != results.count() ? count : 0;
  if (call.kind == Shuffle::kPack) {
    return copy_strided(results.at(first), results.size(), source.at(0), source.size(), results.size(), count);
  }
  std::array<int64_t, kVectorBytes> values;
  widen(call.left.type, source.at(first), std::span(values).first(count));
  narrow(std::span(values).first(count), call.target.type, results.at(0));
}

void squeeze(Core& core, const Shuffle& call, const Elements& source, Elements& results) {
  int64_t count = 0;
  for (int64_t index = 0; index < source.count(); ++index) {
    if (call.kind == Shuffle::kCountActive) results.set(index, count);
    if (!source.is_active(*call.mask, index)) continue;
    if (call.kind == Shuffle::kSqueeze) results.set(count, source.get(index));
    ++count;
  }
  if (call.scalar.bytes == 0) return;
  StateOf950& state = core.registers.of_950;
  state.squeezed_offset += std::exchange(state.squeezed_bytes, count * source.size());
}

void count_values(const Shuffle& call, const Elements& source, Elements& results) {
  std::array<uint64_t, UINT8_MAX + 1> counts{};
  for (int64_t index = 0; index < source.count(); ++index) {
    if (source.is_active(*call.mask, index)) ++counts.at(source.get(index));
  }
  if (call.kind == Shuffle::kRunningHistogram) std::partial_sum(counts.begin(), counts.end(), counts.begin());
  const Elements earlier = Elements::of(call.target);
  for (int64_t index = 0; index < results.count(); ++index) {
    results.set(index, earlier.get(index) + counts.at((call.scalar.bytes * results.count()) + index));
  }
}

template <class Value>
void progress(const Shuffle& call, Elements& results) {
  const int64_t count = results.count();
  const auto least = value_at<Value>(call.target.type, &call.scalar);
  std::array<Value, kVectorBytes> values;
  for (int64_t index = 0; index < count; ++index) {
    values[index] = least + static_cast<Value>(call.kind == Shuffle::kAscend ? index : count - 1 - index);
  }
  narrow(std::span(values).first(count), call.target.type, results.at(0));
}

void check(const Core& core, const Shuffle& call) {
  if (call.kind == Shuffle::kAscend || call.kind == Shuffle::kDescend) {
    require_type(core, call.target.type, kFloats | kAllIntegers);
  } else if (call.kind >= Shuffle::kHistogram) {
    require_type(core, call.left.type, {Type::kUint8});
    require_type(core, call.target.type, {Type::kUint16});
    core.require_range(static_cast<int64_t>(call.scalar.bytes), 0, 1, "bin");
  } else if (call.kind == Shuffle::kPack || call.kind == Shuffle::kUnpack) {
    require_type(core, call.left.type, kAllIntegers);
    require_type(core, call.target.type, kAllIntegers);
  }
  const bool is_resized =
      call.kind == Shuffle::kPack ? call.left.size == 2 * call.target.size : 2 * call.left.size == call.target.size;
  if ((call.kind == Shuffle::kPack || call.kind == Shuffle::kUnpack) && !is_resized) {
    core.stop(Hazard::kUnsupportedType, "this chip has no {} from {} to {}", call.name, call.left.type,
              call.target.type);
  }
  if (call.kind == Shuffle::kGather && call.right.size != call.target.size) {
    core.stop(Hazard::kUnsupportedType, "this chip has no {} of {} with indices of {}", call.name, call.target.type,
              call.right.type);
  }
}

}  // namespace

void execute(Core& core, const Shuffle& call) {
  core.begin(call.name, Pipe::kV);
  check(core, call);
  if (call.kind == Shuffle::kSelect) use_registers(core, {call.right.data}, nullptr);
  use_registers(core, {call.left.data, call.right.data}, call.mask, call.merges ? nullptr : call.target.data);
  if (call.kind == Shuffle::kSqueeze && call.scalar.bytes != 0) core.need_values();
  if (core.is_dry()) return;
  Elements left = Elements::of(call.left, call.scalar);
  Elements results = Elements::zeros_like(call.target);
  switch (call.kind) {
    case Shuffle::kMove: return left.put(call.target, call.mask, call.merges);
    case Shuffle::kRepeatFirst:
    case Shuffle::kRepeatLast:
      repeat_element(left.at(call.kind == Shuffle::kRepeatFirst ? 0 : left.count() - 1), left.size(), results.at(0),
                     results.bytes());
      return results.put(call.target, call.mask, call.merges);
    case Shuffle::kSelect:
      left.replace_inactive(*call.mask, Elements::of(call.right));
      return left.put(call.target.data);
    case Shuffle::kInterleave:
    case Shuffle::kDeinterleave: return interleave(call, left, Elements::of(call.right));
    case Shuffle::kPack:
    case Shuffle::kUnpack: pack(call, left, results); break;
    case Shuffle::kGather: {
      const Elements indices = Elements::of(call.right);
      for (int64_t index = 0; index < results.count(); ++index) {
        results.set(index, left.get(static_cast<int64_t>(indices.get(index) % left.count())));
      }
      break;
    }
    case Shuffle::kSqueeze:
    case Shuffle::kCountActive: squeeze(core, call, left, results); break;
    case Shuffle::kAscend:
    case Shuffle::kDescend:
      is_float(call.target.type) ? progress<float>(call, results) : progress<int64_t>(call, results);
      break;
    default: count_values(call, left, results);
  }
  results.put(call.target.data);
}

}  // namespace tilecalc::sim
