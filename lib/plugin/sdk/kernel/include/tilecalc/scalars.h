#ifndef TILECALC_KERNEL_SCALARS_H_
#define TILECALC_KERNEL_SCALARS_H_

// What a kernel computes on single numbers, and asks about its launch.

#include "control.h"
#include "elementwise.h"

namespace AscendC {

inline int64_t GetBlockIdx() { return tk::Issue(tk::Query{tk::Query::kBlockIndex}); }
inline int64_t GetBlockNum() { return tk::Issue(tk::Query{tk::Query::kBlockCount}); }

inline int64_t GetSubBlockIdx() { return tk::Issue(tk::Query{tk::Query::kSubBlockIndex}); }
inline int64_t GetSubBlockNum() { return tk::Issue(tk::Query{tk::Query::kSubBlockCount}); }
inline int64_t GetTaskRation() { return GetSubBlockNum(); }
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }

inline int64_t GetSystemCycle() { return tk::Issue(tk::Query{tk::Query::kCycle}); }

#if __NPU_ARCH__ == 3510
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }

/// It is less only beside SIMT, which the engine lacks.
inline uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }

template <int kCycles = 1>
void Nop() {}
#endif

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

/// As on a device, the argument is ignored.
inline uint8_t* GetUserWorkspace(const uint8_t* /*workspace*/) {
  return tk::ValueOf<uint8_t*>(tk::Issue(tk::Query{tk::Query::kWorkspace}));
}

/// The engine knows the workspace from the launch.
inline void SetSysWorkspace(const uint8_t* /*workspace*/) {}

inline void InitSocState() {
  SetMaskNorm();
  ResetMask();
  tk::Issue(tk::AtomicMode{tk::Fold::kNone, tk::Type::kOther});
}

constexpr uint32_t DivCeil(uint32_t value, uint32_t unit) { return (value + unit - 1) / unit; }
constexpr uint32_t ConstCeil(uint32_t value, uint32_t unit) { return DivCeil(value, unit); }
constexpr uint32_t Ceil(uint32_t value, uint32_t unit) { return DivCeil(value, unit); }
constexpr uint32_t AlignUp(uint32_t value, uint32_t unit) { return DivCeil(value, unit) * unit; }
constexpr int32_t CeilDivision(int32_t value, int32_t unit) { return unit == 0 ? 0 : (value + unit - 1) / unit; }

template <class T>
float ToFloat(T value) {
  return static_cast<float>(value);
}

inline bfloat16_t ToBfloat16(float value) { return value; }
inline bfloat16_t Cast(float value) { return value; }
inline float Cast(bfloat16_t value) { return value; }

/// Converts a float to int32, or to half with `CAST_ODD`.
template <class From, class To, RoundMode kMode>
To ScalarCast(From given) {
  const float value = given;
  if constexpr (std::is_same_v<To, half>) {
    const half nearest = value;
    uint16_t bits = nearest.tilecalc_bits();
    if (kMode == RoundMode::CAST_ODD && nearest != value && !__builtin_isnan(value) && bits % 2 == 0) {
      bits += ::abs(static_cast<float>(nearest)) < ::abs(value) ? 1 : -1;
    }
    return half::tilecalc_of_bits(bits);
  } else {
    float whole = kMode == RoundMode::CAST_ROUND ? __builtin_roundf(value) : __builtin_nearbyintf(value);
    if (kMode == RoundMode::CAST_FLOOR) whole = __builtin_floorf(value);
    if (kMode == RoundMode::CAST_CEIL) whole = __builtin_ceilf(value);
    if (kMode == RoundMode::CAST_TRUNC) whole = __builtin_truncf(value);
    if (whole >= static_cast<float>(std::numeric_limits<To>::max())) return std::numeric_limits<To>::max();
    return __builtin_isnan(whole)
               ? 0
               : static_cast<To>(::max(whole, static_cast<float>(std::numeric_limits<To>::lowest())));
  }
}

template <class From, class To, RoundMode kMode>
To Cast(From value) {
  return ScalarCast<From, To, kMode>(value);
}

template <int kBit>
int64_t GetBitCount(uint64_t bits) {
  return __builtin_popcountll(kBit != 0 ? bits : ~bits);
}

template <int kBit>
int64_t GetSFFValue(uint64_t bits) {
  return __builtin_ffsll(static_cast<int64_t>(kBit != 0 ? bits : ~bits)) - 1;
}

inline int64_t CountLeadingZero(uint64_t bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }

inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

// The older names of three of those.
template <int kBit>
int64_t ScalarGetCountOfValue(uint64_t bits) {
  return GetBitCount<kBit>(bits);
}

template <int kBit>
int64_t ScalarGetSFFValue(uint64_t bits) {
  return GetSFFValue<kBit>(bits);
}

inline int64_t ScalarCountLeadingZero(uint64_t bits) { return CountLeadingZero(bits); }

template <class T, class U = uint64_t>
U GetScalarBitcodeValue(T value) {
  return tk::ValueOf<U>(tk::ScalarOf<T>(value).bytes);
}

/// It is internal to CANN, and published kernels use these members all the same.
struct AscendCUtils {
  template <class T>
  static void SetMask(uint64_t high, uint64_t low) {
    SetVectorMask<T>(high, low);
  }

  template <class T>
  static void SetMask(int32_t length) {
    SetVectorMask<T>(length);
  }

  static void SetOverflow(uint64_t overflows) { SetSaturationFlag<SaturationMode::FLOAT>(overflows != 1); }
  static void ResetMask() { AscendC::ResetMask(); }
  static constexpr int32_t GetC0Count(int32_t element_bytes) { return DEFAULT_C0_SIZE / element_bytes; }
};

}  // namespace AscendC

inline uint8_t* GetSysWorkSpacePtr() {
  using namespace tilecalc_kernel;
  return ValueOf<uint8_t*>(Issue(Query{Query::kSystemWorkspace}));
}

inline int64_t clz(uint64_t bits) { return AscendC::CountLeadingZero(bits); }

/// Unlike `GetBlockIdx`, it is the same on all the cores of a block.
inline int64_t get_block_idx() { return AscendC::tk::Issue(AscendC::tk::Query{AscendC::tk::Query::kBlock}); }
inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }
inline int64_t get_block_num() { return AscendC::GetBlockNum(); }

namespace tilecalc_kernel {

struct BlockIndex {
  operator int64_t() const { return get_block_idx(); }
};

}  // namespace tilecalc_kernel

/// The device's compiler has this as a variable.
inline constexpr tilecalc_kernel::BlockIndex block_idx;

namespace AscendC {
using ::GetSysWorkSpacePtr;
}  // namespace AscendC

#endif
