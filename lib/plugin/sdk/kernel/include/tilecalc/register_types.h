#ifndef TILECALC_KERNEL_REGISTER_TYPES_H_
#define TILECALC_KERNEL_REGISTER_TYPES_H_

// The 950's registers, the modes of their instructions, and the functions in which they live.

#include "debugging.h"
#include "elementwise.h"

namespace tilecalc_kernel {

/// A register starts as NaN, so that a kernel which relies on its contents goes wrong in the same way in every run.
struct alignas(8) RawRegister {
  TILECALC_UNWATCHED RawRegister() { __builtin_memset(bytes, 0xFF, sizeof bytes); }

  uint8_t bytes[kVectorBytes];
};

struct VectorScope {
  TILECALC_UNWATCHED VectorScope() { Issue(VectorFunction{VectorFunction::kEnter}); }
  TILECALC_UNWATCHED ~VectorScope() { Issue(VectorFunction{VectorFunction::kLeave}); }
  VectorScope(const VectorScope&) = delete;
  VectorScope& operator=(const VectorScope&) = delete;
};

template <class T>
using IfRegister = decltype(T::REG_NUM, 0);

template <class Tensor>
TILECALC_UNWATCHED Register In(const Tensor& tensor) {
  return {const_cast<RawRegister*>(tensor.reg), kTypeOf<typename Tensor::ActualT>, sizeof(typename Tensor::ActualT),
          Tensor::REG_NUM};
}

/// Stands for a scalar in each element of such a register.
template <class Tensor>
inline constexpr Register kScalarFor = {nullptr, kTypeOf<typename Tensor::ActualT>, sizeof(typename Tensor::ActualT),
                                        Tensor::REG_NUM};

}  // namespace tilecalc_kernel

#define __simd_vf__
#define __simd_callee__
#define __no_simd_vf_fusion__
#define __VEC_SCOPE__ if (const ::tilecalc_kernel::VectorScope tilecalc_scope; g_coreType == ::AscendC::AIV)

// Each of these functions has a choice of algorithms, and only some of them keep subnormal numbers.
#define TILECALC_PRECISIONS(Name, DEFAULT, keeps, ...)        \
  enum class Name##Algo{INTRINSIC, __VA_ARGS__};              \
  struct Name##Config {                                       \
    Name##Algo algo = Name##Algo::INTRINSIC;                  \
  };                                                          \
  inline constexpr Name##Config DEFAULT{};                    \
  constexpr bool TilecalcKeepsSubnormals(Name##Algo algo) {   \
    using Algo = Name##Algo;                                  \
    return algo == Algo::PRECISION_1ULP_FTZ_FALSE || (keeps); \
  }
#define TILECALC_PLAIN_PRECISIONS(Name, DEFAULT) \
  TILECALC_PRECISIONS(Name, DEFAULT, false, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
#define TILECALC_ROOT_PRECISIONS(Name, DEFAULT)                                                            \
  TILECALC_PRECISIONS(Name, DEFAULT, algo == Algo::FAST_INVERSE || algo == Algo::PRECISION_0ULP_FTZ_FALSE, \
                      FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)

#define TILECALC_SPECIFIC_MODE(Name, ...)           \
  struct Name##SpecificMode {                       \
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING; \
    __VA_ARGS__                                     \
    Name##Algo algo = Name##Algo::INTRINSIC;        \
  };

namespace AscendC {

inline constexpr uint32_t VECTOR_REG_WIDTH = tk::kVectorBytes;
inline constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;
inline constexpr uint32_t ONE_BLOCK_SIZE = 32;

constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }

TILECALC_PLAIN_PRECISIONS(Exp, DEFAULT_EXP_CONFIG)
TILECALC_PLAIN_PRECISIONS(Ln, DEFAULT_LN_CONFIG)
TILECALC_PLAIN_PRECISIONS(Log, DEFAULT_Log_CONFIG)
TILECALC_PLAIN_PRECISIONS(Log2, DEFAULT_Log2_CONFIG)
TILECALC_PLAIN_PRECISIONS(Log10, DEFAULT_Log10_CONFIG)
TILECALC_PLAIN_PRECISIONS(Reciprocal, DEFAULT_RECIPROCAL_CONFIG)
TILECALC_ROOT_PRECISIONS(Sqrt, DEFAULT_SQRT_CONFIG)
TILECALC_ROOT_PRECISIONS(Rsqrt, DEFAULT_RSQRT_CONFIG)
TILECALC_PRECISIONS(Div, DEFAULT_DIV_CONFIG, algo == Algo::PRECISION_0ULP_FTZ_FALSE, DIFF_COMPENSATION,
                    PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
                    PRECISION_1ULP_FTZ_FALSE)

enum class SpecialPurposeReg { AR };

template <SpecialPurposeReg kRegister>
void ClearSpr() {
  tk::Issue(tk::SpecialRegister{tk::SpecialRegister::kClearCount});
}

template <SpecialPurposeReg kRegister>
int64_t GetSpr() {
  return tk::Issue(tk::SpecialRegister{tk::SpecialRegister::kGetCount});
}

namespace Reg {

struct RegTrait {
  int REG_NUM = 1;
};

inline constexpr RegTrait RegTraitNumOne{1};
inline constexpr RegTrait RegTraitNumTwo{2};

template <class Number>
struct TypeGet {
  using T = tk::RawRegister;
};

template <class T, const RegTrait& kTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = tk::RawRegister;
  static constexpr RegTrait trait = kTrait;
  static constexpr int REG_NUM = kTrait.REG_NUM;

  operator RegType&() { return reg[0]; }

  RegType reg[REG_NUM];
};

using MaskReg = tk::MaskBits;
using UnalignReg = tk::Carried;
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

struct AddrReg {
  int64_t bytes = 0;
  int64_t stride = 0;  // of the innermost loop, in bytes too
};

struct DefaultType {};

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };

TILECALC_SPECIFIC_MODE(Exp)
TILECALC_SPECIFIC_MODE(Ln)
TILECALC_SPECIFIC_MODE(Log)
TILECALC_SPECIFIC_MODE(Log2)
TILECALC_SPECIFIC_MODE(Log10)
TILECALC_SPECIFIC_MODE(Div, bool precisionMode = false;)
TILECALC_SPECIFIC_MODE(Sqrt, bool precisionMode = false;)

using AscendC::ClearSpr;
using AscendC::GetSpr;

/// Only the order of a load after a store is checked, so the other barriers have nothing to do here.
template <MemType kEarlier, MemType kLater>
void LocalMemBar() {
  if constexpr ((kEarlier == MemType::VEC_STORE || kEarlier == MemType::VEC_ALL) &&
                (kLater == MemType::VEC_LOAD || kLater == MemType::VEC_ALL)) {
    tk::Issue(tk::VectorFunction{tk::VectorFunction::kAwaitStores});
  }
}

}  // namespace Reg

namespace MicroAPI = Reg;

template <auto kFunction, class... Arguments>
void VF_CALL(Arguments&&... arguments) {
  __VEC_SCOPE__ { kFunction(arguments...); }
}

}  // namespace AscendC

template <auto kFunction, class... Arguments>
void asc_vf_call(Arguments&&... arguments) {
  __VEC_SCOPE__ { kFunction(arguments...); }
}

/// The compiler's own quotient that rounds up.
constexpr uint16_t get_repeat_ceiling(uint32_t count, uint32_t unit) { return (count + unit - 1) / unit; }

/// The compiler's own name for a barrier, which published kernels use for this one pair.
enum MemoryBarrier { VST_VLD };

inline void mem_bar(MemoryBarrier /*pair*/) {
  using AscendC::Reg::MemType;
  AscendC::Reg::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
}

template <class T = void, class Tensor, tilecalc_kernel::IfRegister<Tensor> = 0>
void asc_dump_reg(const Tensor& tensor, uint32_t label, uint32_t count) {
  using Element = typename Tensor::ActualT;
  tilecalc_kernel::Dump<Element>(reinterpret_cast<uintptr_t>(&tensor), label,
                                 min(count, sizeof tensor / sizeof(Element)));
}

template <class T = void, class Tensor, tilecalc_kernel::IfRegister<Tensor> = 0>
void asc_dump(const Tensor& tensor, uint32_t label, uint32_t count) {
  asc_dump_reg(tensor, label, count);
}

#endif
