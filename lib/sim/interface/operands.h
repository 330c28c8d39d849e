#ifndef TILECALC_KERNEL_INTERFACE_OPERANDS_H_
#define TILECALC_KERNEL_INTERFACE_OPERANDS_H_

// What the instructions share. Counts and strides are 64 bits wide here, so that the engine sees a value which the
// device's narrower field wraps.

#include <cstdint>
#include <type_traits>

namespace tilecalc::sim {

/// Up to `kBool`, these are in the order of `Dtype`. `lib/sim/instructions/values.h` asserts that.
enum class Type : uint8_t {
  kFloat32,
  kFloat16,
  kBfloat16,
  kFloat64,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kBool,
  kInt4,
  kHifloat8,
  kFloat8E4m3,
  kFloat8E5m2,
  kFloat8E8m0,
  kFloat4E2m1,
  kFloat4E1m2,
  kComplex32,
  kComplex64,
  kOther,
};

enum class Pipe : uint8_t { kS, kV, kMte2, kMte3, kMte1, kM, kFix, kAll };

/// The memories inside a core. All but UB are a cube core's. The last two go with L0A and L0B, and hold the scales of
/// the 950's MX formats, or the indices of 910B's sparse products.
enum class MemoryKind : uint8_t { kUb, kL1, kL0A, kL0B, kL0C, kBiasTable, kFixBuffer, kCompanionA, kCompanionB };

inline constexpr int kMemoryKinds = 9;

/// Where a memory starts among the engine's addresses. The low 32 bits of an address are its offset, as on a device.
constexpr int64_t base_of(MemoryKind memory) {
  return memory == MemoryKind::kUb ? 0 : (static_cast<int64_t>(memory) + 2) << 32;
}

/// How many cores of each kind a block has.
struct CoreMix {
  int32_t cubes = 0;
  int32_t vectors = 1;
};

/// A tensor as an instruction takes it. One that is absent, or was never given memory, has the address 0.
struct Operand {
  uint64_t address = 0;
  int32_t buffer = 0;  // the one that a local tensor was taken from, counting from 1, or 0 if there is none
  int32_t bits = 0;    // of an element
  Type type = Type::kOther;
  int64_t block_stride = 1;
  int64_t repeat_stride = 8;
  bool bypasses_l2 = false;

  bool is_given() const { return bits != 0; }
};

/// Says which elements a vector instruction works on.
struct Extent {
  enum Form : uint8_t { kCount, kLeading, kBits, kCoreMask };
  Form form = kCount;
  uint64_t low = 0;  // the count, the number of leading elements of a repeat, or the bits of the first 64
  uint64_t high = 0;
  int64_t repeats = 1;
};

/// A number that is already of the operands' type.
struct Scalar {
  uint64_t bytes = 0;
};

/// The scratch memory of a library call. Without a `tensor`, it is the UB above the last buffer.
struct Scratch {
  Operand tensor{};
  int64_t bytes = 0;
};

enum class Rounding : uint8_t { kNone, kNearestEven, kDown, kUp, kNearestAway, kToZero, kOdd, kHybrid };

enum class Fold : uint8_t { kNone, kSum, kMax, kMin, kMean, kProduct };

template <class... Kinds>
struct KindList {
  template <class Kind>
  static constexpr int position_of() {
    int position = 0;
    static_cast<void>(((std::is_same_v<Kind, Kinds> || (++position, false)) || ...));
    return position;
  }

  template <class Kind>
  static constexpr bool kHas = (std::is_same_v<Kind, Kinds> || ...);

  template <class... Others>
  constexpr KindList<Kinds..., Others...> operator+(KindList<Others...> /*others*/) const {
    return {};
  }
};

}  // namespace tilecalc::sim

#endif
