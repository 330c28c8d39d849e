#ifndef TILECALC_KERNEL_VECTOR_OF_950_H_
#define TILECALC_KERNEL_VECTOR_OF_950_H_

// The calls and overloads that the 950 adds to the basic vector API.

#include "library_forms.h"
#include "register_arithmetic.h"
#include "register_masks.h"
#include "register_transfers.h"

namespace AscendC {

/// The templates of atvoss keep their own buffers in these states.
enum class TBufState : uint8_t { FREE, OCCUPIED, ENQUE, DEQUE };

struct BinaryDefaultType {};

/// Where both sources of a call with a scalar are tensors, this one stands for its first element.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};

inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{};

}  // namespace AscendC

namespace tilecalc_kernel {

/// The vector pipe reads such an element.
template <class T, class Given>
T NumberIn(const Given& given) {
  if constexpr (kIsTensor<Given>) {
    const VectorScope scope;
    return given.GetValue(0);
  } else {
    return static_cast<T>(given);
  }
}

/// Sorts two sources into a tensor and a scalar.
template <const AscendC::BinaryConfig& kConfig, class Left, class Right>
struct Sources {
  static constexpr bool kScalarIsLeft = !kIsTensor<Left> || (kIsTensor<Right> && kConfig.scalarTensorIndex == 0);
  using Tensor = std::conditional_t<kScalarIsLeft, Right, Left>;
  using T = typename Tensor::PrimType;

  Sources(const Left& left, const Right& right) {
    if constexpr (kScalarIsLeft) {
      tensor = right;
      number = NumberIn<T>(left);
    } else {
      tensor = left;
      number = NumberIn<T>(right);
    }
  }

  Elementwise Call(const char* name, Function function, const Operand& target, const Operand& source,
                   Extent extent) const {
    return {name,   function,           target, kScalarIsLeft ? Operand() : source, kScalarIsLeft ? source : Operand(),
            extent, ScalarOf<T>(number)};
  }

  Tensor tensor;
  T number;
};

/// 910B has the call only for a tensor that a number follows.
template <class Left, class Right>
using IfNewOrder = std::enable_if_t<kIsTensor<Right>, int>;

template <class Left, class Right>
using IfAnyOrder = std::enable_if_t<kIsTensor<Left> || kIsTensor<Right>, int>;

constexpr AscendC::CMPMODE Mirrored(AscendC::CMPMODE mode) {
  using AscendC::CMPMODE;
  constexpr CMPMODE kMirrors[] = {CMPMODE::GT, CMPMODE::LT, CMPMODE::EQ, CMPMODE::GE, CMPMODE::LE, CMPMODE::NE};
  return kMirrors[static_cast<int>(mode)];
}

}  // namespace tilecalc_kernel

#define TILECALC_ANY_SCALAR(Name, function, IfOrder)                                                                 \
  template <class T = BinaryDefaultType, bool kSetsMask = true, const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, \
            class U, class Left, class Right, tk::IfOrder<Left, Right> = 0>                                          \
  void Name(const U& dst, const Left& src0, const Right& src1, tk::Whole count) {                                    \
    const tk::Sources<kConfig, Left, Right> sources(src0, src1);                                                     \
    tk::Issue(sources.Call(#Name, tk::Function::function, tk::At(dst), tk::At(sources.tensor), tk::Count(count)));   \
  }                                                                                                                  \
  template <class T = BinaryDefaultType, bool kSetsMask = true, const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, \
            class U, class Left, class Right, tk::IfOrder<Left, Right> = 0>                                          \
  void Name(const U& dst, const Left& src0, const Right& src1, tk::Mask mask, tk::Whole repeats,                     \
            const UnaryRepeatParams& params) {                                                                       \
    const tk::Sources<kConfig, Left, Right> sources(src0, src1);                                                     \
    tk::Issue(sources.Call(#Name, tk::Function::function, tk::AsTarget(dst, params),                                 \
                           tk::AsSource(sources.tensor, params), mask.For(repeats, kSetsMask)));                     \
  }

#define TILECALC_PRECISE(Name, target, left, right, extent) \
  tk::Issue(tk::Elementwise{                                \
      #Name, tk::Function::k##Name, target, left, right, extent, {}, {}, TilecalcKeepsSubnormals(kConfig.algo)})

#define TILECALC_PRECISE_UNARY(Name)                                                                                \
  template <class T, const Name##Config& kConfig>                                                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, tk::Whole count) {                                \
    TILECALC_PRECISE(Name, tk::At(dst), tk::At(src), {}, tk::Count(count));                                         \
  }                                                                                                                 \
  template <class T, bool kSetsMask, const Name##Config& kConfig>                                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, tk::Mask mask, tk::Whole repeats,                 \
            const UnaryRepeatParams& params) {                                                                      \
    TILECALC_PRECISE(Name, tk::AsTarget(dst, params), tk::AsSource(src, params), {}, mask.For(repeats, kSetsMask)); \
  }

#define TILECALC_SHIFT_BY_TENSOR(Name)                                                                            \
  template <class T, class U>                                                                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& bits, tk::Whole count) {  \
    static_assert(sizeof(T) == sizeof(U), "the shifts must be as wide as the values");                            \
    tk::Issue(                                                                                                    \
        tk::Elementwise{#Name, tk::Function::k##Name, tk::At(dst), tk::At(src), tk::At(bits), tk::Count(count)}); \
  }

#define TILECALC_MULS_CAST(Name)                                                                                   \
  template <class T = BinaryDefaultType, class Source = BinaryDefaultType,                                         \
            const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class U, class Left, class Right,                 \
            tk::IfAnyOrder<Left, Right> = 0>                                                                       \
  void Name(const U& dst, const Left& src0, const Right& src1, tk::Whole count) {                                  \
    const tk::Sources<kConfig, Left, Right> sources(src0, src1);                                                   \
    tk::Issue(sources.Call(#Name, tk::Function::kMulCast, tk::At(dst), tk::At(sources.tensor), tk::Count(count))); \
  }

namespace AscendC {

TILECALC_UNARY(Neg, kNeg)
TILECALC_BINARY(Prelu, kLeakyRelu)
TILECALC_BINARY(AbsSub, kAbsSub)
TILECALC_BINARY(FusedAbsSub, kAbsSub)
TILECALC_BINARY_TO_OTHER_TYPE(ExpSub, kExpSub)
TILECALC_BINARY_TO_OTHER_TYPE(FusedExpSub, kExpSub)
TILECALC_SHIFT_BY_TENSOR(ShiftLeft)
TILECALC_SHIFT_BY_TENSOR(ShiftRight)
TILECALC_MULS_CAST(MulsCast)
TILECALC_MULS_CAST(FusedMulsCast)

TILECALC_ANY_SCALAR(Adds, kAdd, IfNewOrder)
TILECALC_ANY_SCALAR(Muls, kMul, IfNewOrder)
TILECALC_ANY_SCALAR(Maxs, kMax, IfNewOrder)
TILECALC_ANY_SCALAR(Mins, kMin, IfNewOrder)
TILECALC_ANY_SCALAR(Subs, kSub, IfAnyOrder)
TILECALC_ANY_SCALAR(Divs, kDiv, IfAnyOrder)
TILECALC_ANY_SCALAR(Ands, kAnd, IfAnyOrder)
TILECALC_ANY_SCALAR(Ors, kOr, IfAnyOrder)

TILECALC_PRECISE_UNARY(Exp)
TILECALC_PRECISE_UNARY(Ln)
TILECALC_PRECISE_UNARY(Reciprocal)
TILECALC_PRECISE_UNARY(Rsqrt)
TILECALC_PRECISE_UNARY(Sqrt)

template <class T, const DivConfig& kConfig>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, tk::Whole count) {
  TILECALC_PRECISE(Div, tk::At(dst), tk::At(src0), tk::At(src1), tk::Count(count));
}

template <class T, bool kSetsMask, const DivConfig& kConfig>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, tk::Mask mask,
         tk::Whole repeats, const BinaryRepeatParams& params) {
  TILECALC_PRECISE(Div, tk::AsTarget(dst, params), tk::AsLeft(src0, params), tk::AsRight(src1, params),
                   mask.For(repeats, kSetsMask));
}

template <class T, class Part>
void Abs(const LocalTensor<T>& dst, const LocalTensor<Complex<Part>>& src, tk::Whole count) {
  tk::Issue(tk::Elementwise{"Abs", tk::Function::kAbs, tk::At(dst), tk::At(src), {}, tk::Count(count)});
}

template <class T>
void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
          uint32_t count) {
  const auto at = [](const LocalTensor<T>& tensor, uint32_t index) {
    return tk::ValueOf<T*>(tensor.GetPhyAddr(index));
  };
  __VEC_SCOPE__ {
    Reg::RegTensor<T> left;
    Reg::RegTensor<T> right;
    for (uint32_t index = 0; count > 0; index += GetVecLen() / sizeof(T)) {
      const Reg::MaskReg mask = Reg::UpdateMask<T>(count);
      Reg::LoadAlign(left, at(src0, index));
      Reg::LoadAlign(right, at(src1, index));
      Reg::Mull(left, right, left, right, mask);
      Reg::StoreAlign(at(low, index), left, mask);
      Reg::StoreAlign(at(high, index), right, mask);
    }
  }
}

template <class T, RoundMode kMode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, tk::Whole count) {
  Cast(dst, src, kMode == RoundMode::CAST_NONE ? RoundMode::CAST_RINT : kMode, count);
}

template <class T = BinaryDefaultType, class Bits = BinaryDefaultType, bool kSetsMask = true,
          const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class U, class Left, class Right, class... Reach,
          tk::IfNewOrder<Left, Right> = 0>
void Compares(const U& dst, const Left& src0, const Right& src1, CMPMODE mode, const Reach&... reach) {
  const tk::Sources<kConfig, Left, Right> sources(src0, src1);
  Compares(dst, sources.tensor, sources.number, sources.kScalarIsLeft ? tk::Mirrored(mode) : mode, reach...);
}

template <class T = BinaryDefaultType, class Bits = BinaryDefaultType, class U, class Number, tk::IfNumber<Number> = 0>
void Select(const LocalTensor<U>& dst, const LocalTensor<Bits>& bits, Number src0, const LocalTensor<U>& src1,
            SELMODE mode, tk::Whole count) {
  tk::Issue(tk::Selection{tk::At(dst),
                          tk::At(bits),
                          tk::At(src1),
                          {},
                          static_cast<int32_t>(mode),
                          tk::Count(count),
                          tk::ScalarOf<U>(src0),
                          true,
                          true});
}

template <class T, class Bits, const BinaryConfig& kConfig, class U, class Left, class Right>
void Select(const U& dst, const LocalTensor<Bits>& bits, const Left& src0, const Right& src1, SELMODE mode,
            tk::Whole count) {
  const tk::Sources<kConfig, Left, Right> sources(src0, src1);
  tk::Issue(tk::Selection{tk::At(dst),
                          tk::At(bits),
                          tk::At(sources.tensor),
                          {},
                          static_cast<int32_t>(mode),
                          tk::Count(count),
                          tk::ScalarOf<typename U::PrimType>(sources.number),
                          true,
                          sources.kScalarIsLeft});
}

template <class T>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, tk::Whole count) {
  tk::Issue(tk::Move{"Duplicate", tk::At(dst), {}, tk::Count(count), tk::ScalarOf<T>(tk::NumberIn<T>(src))});
}

template <class T, bool kSetsMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, tk::Whole count) {
  tk::Issue(tk::Move{"Copy", tk::At(dst), tk::At(src), tk::Count(count)});
}

template <class T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, tk::Whole count) {
  tk::Issue(tk::Interleaving{false, {tk::At(dst0), tk::At(dst1)}, {tk::At(src0), tk::At(src1)}, count});
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                  const LocalTensor<T>& src1, tk::Whole count) {
  tk::Issue(tk::Interleaving{true, {tk::At(dst0), tk::At(dst1)}, {tk::At(src0), tk::At(src1)}, count});
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src, tk::Whole count) {
  tk::Issue(tk::Interleaving{true, {tk::At(dst0), tk::At(dst1)}, {tk::At(src), {}}, count});
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             tk::Whole count) {
  tk::Issue(tk::Scattering{tk::At(dst), tk::At(src), tk::At(offsets), base, tk::Count(count)});
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             tk::Mask mask, tk::Whole repeats, tk::Whole src_repeat) {
  tk::Issue(tk::Scattering{tk::At(dst), tk::At(src, 1, src_repeat), tk::At(offsets), base, mask.For(repeats)});
}

}  // namespace AscendC

#endif
