#ifndef TILECALC_KERNEL_INTERFACE_REGISTERS_H_
#define TILECALC_KERNEL_INTERFACE_REGISTERS_H_

// The 950's instructions on vector registers. The registers are the kernel's own variables.

#include "vector.h"

namespace tilecalc::sim {

inline constexpr int32_t kVectorBytes = 256;

/// A register, or a pair of which the first has the low half of each element. One without data stands for a scalar.
struct Register {
  void* data = nullptr;
  Type type = Type::kOther;
  uint8_t size = 0;  // of an element in bytes. Two numbers of 4 bits count as one element
  uint8_t parts = 1;
};

/// Has a bit for each byte of a register. An element is active if the bit of its first byte is set.
struct MaskBits {
  uint64_t words[kVectorBytes / 64] = {};  // NOLINT(modernize-avoid-c-arrays): kernels do without <array>
  bool follows_values = false;             // so a dry run does not know it
};

/// What a run of unaligned accesses carries from one to the next.
struct Carried {
  uint64_t address = 0;    // at which the next one must start
  int32_t count = 0;       // of the bytes just before that address, which are yet to be stored
  uint8_t bytes[32] = {};  // NOLINT(modernize-avoid-c-arrays)
};

struct VectorFunction {
  enum Step : uint8_t { kEnter, kLeave, kAwaitStores };
  Step step;
};

/// `CTRL`, and `AR`, which counts the bytes that `Squeeze` has kept.
struct SpecialRegister {
  enum Step : uint8_t { kSetControl, kResetControl, kGetControl, kClearCount, kGetCount };
  Step step;
  uint64_t field = 0;
  uint64_t bits = 0;
};

struct MaskMaking {
  enum Form : uint8_t { kLeading, kEvery, kFromCore, kFromBits };
  Form form;
  MaskBits* target;
  int32_t step;    // the bits of the mask for each element
  int64_t number;  // of leading elements, or from one active element to the next
  const void* bits = nullptr;
};

struct MaskFunction {
  enum Kind : uint8_t { kMove, kNot, kAnd, kOr, kXor, kSelect, kInterleave, kDeinterleave, kPack, kUnpack };
  Kind kind;
  MaskBits* target;
  const MaskBits* left;
  const MaskBits* right = nullptr;
  const MaskBits* mask = nullptr;
  MaskBits* second_target = nullptr;
  int32_t number = 0;  // the bits of an element; or for a half, 1 if it is the upper one
};

/// How elements of so many bytes lie in UB. A size of 0 is that of the register's elements.
struct Distribution {
  // clang-format off
  enum Kind : uint8_t {
    kPlain, kUnaligned, kBlocks, kInterleaved, kHalved, kQuartered, kSingle,
    kUpsampled, kDownsampled, kOneBlock, kOneForEachBlock,
  };
  // clang-format on
  Kind kind;
  uint8_t size = 0;
};

struct RegisterLoad {
  const char* name;
  Distribution distribution;
  uint64_t address;
  Register target;
  void* second_target = nullptr;
  const MaskBits* mask = nullptr;
  int64_t stride = 0;  // between blocks, or in bytes to the next unaligned load
  Carried* carried = nullptr;
};

struct RegisterStore {
  const char* name;
  Distribution distribution;
  uint64_t address;
  Register source;
  const MaskBits* mask;
  const void* second_source = nullptr;
  int64_t block_stride = 0;
};

/// Without a source, it stores what has been carried.
struct UnalignedStore {
  static constexpr int64_t kSqueezed = -1;  // the bytes that `Squeeze` has kept, at the offset in `AR`
  const char* name;
  Carried* carried;
  uint64_t address = 0;
  Register source{};
  int64_t bytes = 0;
};

struct MaskTransfer {
  enum Kind : uint8_t { kLoad, kLoadUpsampled, kLoadDownsampled, kStore };
  const char* name;
  Kind kind;
  MaskBits* mask;
  uint64_t address;
  int32_t step = 1;  // a store keeps one of so many bits
  Carried* carried = nullptr;
};

struct IndexedAccess {
  enum Kind : uint8_t { kGather, kGatherBlocks, kScatter };
  const char* name;
  Kind kind;
  uint64_t address;
  int32_t size;  // of an element in UB
  Register values;
  Register indices;
  const MaskBits* mask;
};

struct RegisterFunction {
  const char* name;
  Function function;
  Register target;
  Register left;
  Register right;
  const MaskBits* mask;
  bool merges;  // inactive elements keep their values, and otherwise become 0
  Scalar scalar{};
  bool keeps_subnormals = false;
};

/// Arithmetic on 32 bits that also gives what does not fit them.
struct LongArithmetic {
  const char* name;
  Function function;
  Register target;
  Register left;
  Register right;
  const MaskBits* mask;
  void* excess;  // a mask for the carries, or a register for a product's high half
  const MaskBits* carries = nullptr;
};

struct RegisterComparison {
  const char* name;
  Relation relation;
  MaskBits* target;
  Register left;
  Register right;
  const MaskBits* mask;
  Scalar scalar{};
};

struct RegisterCast {
  const char* name;
  Register target;
  Register source;
  const MaskBits* mask;
  Rounding rounding;
  int32_t place;  // of the narrower element within the wider one
  bool merges = false;
  bool saturates = false;
};

struct RegisterReduction {
  const char* name;
  Fold fold;
  Reduction::Group group;
  Register target;
  Register source;
  const MaskBits* mask;
};

/// Moves elements, or makes them from a scalar or from the mask.
struct Shuffle {
  // clang-format off
  enum Kind : uint8_t {
    kMove, kRepeatFirst, kRepeatLast, kSelect, kInterleave, kDeinterleave, kPack, kUnpack, kGather, kSqueeze,
    kCountActive, kAscend, kDescend, kHistogram, kRunningHistogram,
  };
  // clang-format on
  const char* name;
  Kind kind;
  Register target;
  Register left;
  Register right{};
  const MaskBits* mask = nullptr;
  bool merges = false;
  Scalar scalar{};  // or 1 for the upper half, or for a `Squeeze` that is counted in `AR`
  void* second_target = nullptr;
};

using RegisterKinds = KindList<VectorFunction, SpecialRegister, MaskMaking, MaskFunction, RegisterLoad, RegisterStore,
                               UnalignedStore, MaskTransfer, IndexedAccess, RegisterFunction, LongArithmetic,
                               RegisterComparison, RegisterCast, RegisterReduction, Shuffle>;

}  // namespace tilecalc::sim

#endif
