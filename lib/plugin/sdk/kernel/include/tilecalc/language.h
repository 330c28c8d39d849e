#ifndef TILECALC_KERNEL_LANGUAGE_H_
#define TILECALC_KERNEL_LANGUAGE_H_

// What the device's compiler knows without any header: its qualifiers, its macros and its types.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "float_bits.h"

#define __aicore__
#define __global__
#define __host_aicore__
#define __host__
#define __vector__
#define __cube__
#define __mix__(cubes, vectors)
#define __schedmode__(mode)
#define __kfc_workspace__
#define __disable_kernel_type_autoinfer__
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#define __local_mem__
#define __BLOCK_LOCAL__
#define __sync_alias__
#define __sync_noalias__
#define __check_sync_alias__
#define __forceinline__ inline

// The builder defines `__NPU_ARCH__`, and `__DAV_CUBE__` when it compiles for the cube cores.
#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 2201
#endif
#ifdef __DAV_CUBE__
#define SPLIT_CORE_CUBE
#else
#define __DAV_VEC__ 1
#define SPLIT_CORE_VEC
#endif

#if __NPU_ARCH__ == 3510
#define __CCE_AICORE__ 310
#define __DAV_C310__ 1
#ifdef __DAV_CUBE__
#define __DAV_C310_CUBE__ 1
#else
#define __DAV_C310_VEC__ 1
#endif
#else
#define __CCE_AICORE__ 220
#ifdef __DAV_CUBE__
#define __DAV_C220_CUBE__ 1
#else
#define __DAV_C220_VEC__ 1
#endif
#endif

#define GM_ADDR uint8_t*
#define ASCEND_IS_AIV constexpr(g_coreType == ::AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX };
enum event_t : int32_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace tilecalc_kernel {

/// A float of 16 bits. It computes as a float does, and rounds to the nearest when it is assigned.
template <int kFractionBits>
class ShortFloat {
 public:
  ShortFloat() = default;

  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>, int> = 0>
  constexpr ShortFloat(Number value) : bits_(Narrowed(static_cast<float>(value))) {}

  template <int kOtherBits>
  constexpr ShortFloat(ShortFloat<kOtherBits> other) : bits_(Narrowed(other)) {}

  static constexpr ShortFloat tilecalc_of_bits(uint16_t bits) {
    ShortFloat number{};
    number.bits_ = bits;
    return number;
  }

  constexpr uint16_t tilecalc_bits() const { return bits_; }

  constexpr operator float() const {
    const uint32_t magnitude = bits_ & 0x7FFFU;
    const uint32_t special = magnitude >= kInfinity ? 0x7F800000U : 0;
    const float scaled = FloatOfBits((magnitude << kDroppedBits) | special) * kScale;
    return (bits_ & 0x8000U) != 0 ? -scaled : scaled;
  }

  constexpr ShortFloat operator-() const { return -static_cast<float>(*this); }
  constexpr ShortFloat& operator+=(float other) { return *this = *this + other; }
  constexpr ShortFloat& operator-=(float other) { return *this = *this - other; }
  constexpr ShortFloat& operator*=(float other) { return *this = *this * other; }
  constexpr ShortFloat& operator/=(float other) { return *this = *this / other; }

 private:
  static constexpr uint32_t kDroppedBits = 23 - kFractionBits;
  static constexpr uint32_t kInfinity = 0x7FFFU >> kFractionBits << kFractionBits;

  /// The ratio between a value and the float that has its exponent field and its fraction.
  static constexpr float kScale = kFractionBits == 10 ? 0x1p112F : 1;

  static constexpr uint16_t Narrowed(float value) {
    const uint32_t bits = BitsOfFloat(value);
    const uint32_t sign = (bits >> 16U) & 0x8000U;
    const uint32_t magnitude = bits & 0x7FFFFFFFU;
    if (magnitude > 0x7F800000U) return sign | 0x7FFFU;
    constexpr int kRebias = kFractionBits == 10 ? 112 : 0;
    const int own_exponent = static_cast<int>(magnitude >> 23U);
    const int exponent = (own_exponent > 0 ? own_exponent : 1) - kRebias;
    const uint64_t significand = (magnitude & 0x7FFFFFU) | (own_exponent > 0 ? 0x800000U : 0);
    if (exponent < -kFractionBits) return sign;
    const uint32_t shift = kDroppedBits + (exponent < 1 ? 1 - exponent : 0);
    const uint64_t rounded = (significand + (uint64_t{1} << (shift - 1)) - 1 + ((significand >> shift) & 1U)) >> shift;
    const uint64_t result = rounded + (exponent < 1 ? 0 : static_cast<uint64_t>(exponent - 1) << kFractionBits);
    return sign | (result < kInfinity ? result : kInfinity);
  }

  uint16_t bits_;
};

}  // namespace tilecalc_kernel

using half = tilecalc_kernel::ShortFloat<10>;
using bfloat16_t = tilecalc_kernel::ShortFloat<7>;
using float16_t = half;
using float32_t = float;
#define __bf16 bfloat16_t

/// Two of these share a byte in a tensor.
struct int4b_t {
  int8_t storage;
};

// These are templates, so that the C library's functions win if a kernel includes them.
template <class T>
T sqrt(T value) {
  return static_cast<T>(__builtin_sqrtf(static_cast<float>(value)));
}

template <class T>
constexpr T abs(T value) {
  return value < 0 ? static_cast<T>(-value) : value;
}

template <class T, class U>
constexpr auto min(T left, U right) {
  return right < left ? right : left;
}

template <class T, class U>
constexpr auto max(T left, U right) {
  return left < right ? right : left;
}

namespace AscendC {

using ::int4b_t;

// CANN's host headers declare these names too, unless they see the macros.
#define ASCC_PARAM_BLOCK_CUBE
#define ASCC_PARAM_CUBE_MAX_SIZE
#define ASCC_PARAM_ONE_BLK_SIZE

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;

inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint16_t DEFAULT_DATA_COPY_NBURST = 1;
inline constexpr uint16_t DEFAULT_DATA_COPY_STRIDE = 0;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
inline constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr int32_t MAX_REPEAT_TIMES = 255;
inline constexpr uint64_t FULL_MASK = UINT64_MAX;
inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};
inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr int32_t HALF_FACTOR = 2;
inline constexpr int32_t BLOCK_CUBE = 16;
inline constexpr int32_t CUBE_MAX_SIZE = 256;
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
inline constexpr uint16_t ONE_BLK_SIZE = 32;
inline constexpr uint16_t ONE_BLK_HALF_NUM = 16;
inline constexpr uint16_t ONE_BLK_FLOAT_NUM = 8;
inline constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr uint16_t ONE_REPEAT_HALF_SIZE = 128;
inline constexpr uint16_t ONE_REPEAT_FLOAT_SIZE = 64;
inline constexpr uint8_t B16_BYTE_SIZE = 2;
inline constexpr uint8_t B32_BYTE_SIZE = 4;
inline constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
inline constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
inline constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;
inline constexpr int32_t BRCB_BROADCAST_NUMBER = 8;
inline constexpr uint32_t F32_INF = 0x7F800000;
inline constexpr uint32_t F32_NEG_INF = 0xFF800000;
inline constexpr uint32_t F32_NAN = 0x7FC00000;
inline constexpr uint32_t TOTAL_UB_SIZE = (__NPU_ARCH__ == 3510 ? 248 : 192) * 1024;
inline constexpr uint32_t TOTAL_L1_SIZE = (512 * 1024) - (__NPU_ARCH__ == 3510 ? 0 : 128);
inline constexpr uint32_t TOTAL_L0A_SIZE = 64 * 1024;
inline constexpr uint32_t TOTAL_L0B_SIZE = 64 * 1024;
inline constexpr uint32_t TOTAL_L0C_SIZE = (__NPU_ARCH__ == 3510 ? 256 : 128) * 1024;
inline constexpr uint32_t TMP_UB_SIZE = 8 * 1024;
inline constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = TOTAL_UB_SIZE - (__NPU_ARCH__ == 3510 ? 0 : TMP_UB_SIZE);

template <class T, class U>
using IsSameType = std::is_same<T, U>;

template <bool kCondition, class T, class U>
using Conditional = std::conditional<kCondition, T, U>;

template <class T>
using PrimT = T;

template <class T, class... Others>
constexpr bool SupportType() {
  return (std::is_same_v<T, Others> || ...);
}

}  // namespace AscendC

#ifdef __DAV_CUBE__
inline constexpr int32_t g_coreType = AscendC::AIC;
#else
inline constexpr int32_t g_coreType = AscendC::AIV;
#endif

#endif
