#ifndef TILECALC_KERNEL_REGISTER_ARITHMETIC_H_
#define TILECALC_KERNEL_REGISTER_ARITHMETIC_H_

// The register API's arithmetic, comparisons, casts and reductions. Where two names do the same, the second is older.

#include "reductions.h"
#include "register_types.h"
#include "selection.h"

namespace tilecalc_kernel {

/// A mode is a `MaskMergeMode`, or points to a struct that has one, and an algorithm.
template <auto kMode>
struct Mode {
  static constexpr bool kMerges = kMode->mrgMode == AscendC::Reg::MaskMergeMode::MERGING;
  static constexpr bool kKeepsSubnormals = TilecalcKeepsSubnormals(kMode->algo);
};

template <AscendC::Reg::MaskMergeMode kMode>
struct Mode<kMode> {
  static constexpr bool kMerges = kMode == AscendC::Reg::MaskMergeMode::MERGING;
  static constexpr bool kKeepsSubnormals = false;
};

}  // namespace tilecalc_kernel

#define TILECALC_CALCULATE(Name, function, left, right, ...) \
  tk::Issue(tk::RegisterFunction{#Name,                      \
                                 tk::Function::function,     \
                                 tk::In(dst),                \
                                 tk::In(left),               \
                                 right,                      \
                                 &mask,                      \
                                 tk::Mode<kMode>::kMerges,   \
                                 {__VA_ARGS__},              \
                                 tk::Mode<kMode>::kKeepsSubnormals})

#define TILECALC_REG_UNARY(Name, function)                                                              \
  template <class T = DefaultType, auto kMode = MaskMergeMode::ZEROING, class U, tk::IfRegister<U> = 0> \
  TILECALC_UNWATCHED void Name(U& dst, const U& src, const MaskReg& mask) {                             \
    TILECALC_CALCULATE(Name, function, src, {});                                                        \
  }

#define TILECALC_REG_BINARY(Name, function)                                                             \
  template <class T = DefaultType, auto kMode = MaskMergeMode::ZEROING, class U, tk::IfRegister<U> = 0> \
  TILECALC_UNWATCHED void Name(U& dst, const U& src0, const U& src1, const MaskReg& mask) {             \
    TILECALC_CALCULATE(Name, function, src0, tk::In(src1));                                             \
  }

#define TILECALC_REG_WITH_SCALAR(Name, function)                                                        \
  template <class T = DefaultType, class Number, MaskMergeMode kMode = MaskMergeMode::ZEROING, class U> \
  TILECALC_UNWATCHED void Name(U& dst, const U& src, Number scalar, const MaskReg& mask) {              \
    TILECALC_CALCULATE(Name, function, src, {}, tk::ScalarOf<typename U::ActualT>(scalar).bytes);       \
  }

#define TILECALC_REG_SHIFT(Name, function)                                                                          \
  template <class T = DefaultType, class Bits = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, class U, \
            class V>                                                                                                \
  TILECALC_UNWATCHED void Name(U& dst, const U& src, const V& bits, const MaskReg& mask) {                          \
    TILECALC_CALCULATE(Name, function, src, tk::In(bits));                                                          \
  }

#define TILECALC_REG_CARRY(Name, NameWithCarry, function)                                                           \
  template <class T = DefaultType, class U>                                                                         \
  void Name(MaskReg& carry, U& dst, const U& src0, const U& src1, const MaskReg& mask) {                            \
    tk::Issue(                                                                                                      \
        tk::LongArithmetic{#Name, tk::Function::function, tk::In(dst), tk::In(src0), tk::In(src1), &mask, &carry}); \
  }                                                                                                                 \
  template <class T = DefaultType, class U>                                                                         \
  void NameWithCarry(MaskReg& carry, U& dst, const U& src0, const U& src1, const MaskReg& earlier,                  \
                     const MaskReg& mask) {                                                                         \
    tk::Issue(tk::LongArithmetic{#NameWithCarry, tk::Function::function, tk::In(dst), tk::In(src0), tk::In(src1),   \
                                 &mask, &carry, &earlier});                                                         \
  }

#define TILECALC_REG_COMPARE_SCALAR(Name)                                                                           \
  template <class T = DefaultType, CMPMODE kMode = CMPMODE::EQ, class U, class Number>                              \
  TILECALC_UNWATCHED void Name(MaskReg& dst, const U& src, Number scalar, const MaskReg& mask) {                    \
    tk::Issue(tk::RegisterComparison{#Name, static_cast<tk::Relation>(kMode), &dst, tk::In(src), tk::kScalarFor<U>, \
                                     &mask, tk::ScalarOf<typename U::ActualT>(scalar)});                            \
  }

#define TILECALC_CAST(name, dst, src, rounding, layout, ...)                                             \
  tk::Issue(tk::RegisterCast{name, tk::In(dst), tk::In(src), &mask, static_cast<tk::Rounding>(rounding), \
                             static_cast<int32_t>(layout), __VA_ARGS__})

#define TILECALC_REG_WITH_CAST(MulsCast, ExpSub)                                                                  \
  template <class T = DefaultType, class Source = DefaultType, class Number, RegLayout kLayout = RegLayout::ZERO, \
            class U, class V>                                                                                     \
  void MulsCast(U& dst, const V& src, Number scalar, const MaskReg& mask) {                                       \
    V products;                                                                                                   \
    Muls(products, src, scalar, mask);                                                                            \
    TILECALC_CAST(#MulsCast, dst, products, RoundMode::CAST_ROUND, kLayout, false);                               \
  }                                                                                                               \
  template <class T = DefaultType, class Source = DefaultType, RegLayout kLayout = RegLayout::ZERO,               \
            MaskMergeMode kMode = MaskMergeMode::ZEROING, class U, class V>                                       \
  TILECALC_UNWATCHED void ExpSub(U& dst, const V& src0, const V& src1, const MaskReg& mask) {                     \
    if constexpr (std::is_same_v<U, V>) {                                                                         \
      TILECALC_CALCULATE(ExpSub, kExpSub, src0, tk::In(src1));                                                    \
    } else {                                                                                                      \
      U left;                                                                                                     \
      U right;                                                                                                    \
      TILECALC_CAST(#ExpSub, left, src0, RoundMode::CAST_NONE, kLayout, false);                                   \
      TILECALC_CAST(#ExpSub, right, src1, RoundMode::CAST_NONE, kLayout, false);                                  \
      TILECALC_CALCULATE(ExpSub, kExpSub, left, tk::In(right));                                                   \
    }                                                                                                             \
  }

#define TILECALC_REG_REDUCE(Name, fold, group) \
  tk::Issue(tk::RegisterReduction{#Name, fold, tk::Reduction::group, tk::In(dst), tk::In(src), &mask})

#define TILECALC_REG_REDUCTION(Name, group)                                                        \
  template <ReduceType kType = ReduceType::SUM, class T = DefaultType, class Source = DefaultType, \
            MaskMergeMode kMode = MaskMergeMode::ZEROING, class U, class V>                        \
  TILECALC_UNWATCHED void Name(U& dst, const V& src, const MaskReg& mask) {                        \
    TILECALC_REG_REDUCE(Name, tk::FoldOf(kType), group);                                           \
  }

#define TILECALC_REG_NAMED_REDUCTION(Name, fold, group)                                   \
  template <class T = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, class U> \
  TILECALC_UNWATCHED void Name(U& dst, const U& src, const MaskReg& mask) {               \
    TILECALC_REG_REDUCE(Name, tk::Fold::fold, group);                                     \
  }

namespace AscendC::Reg {

TILECALC_REG_UNARY(Abs, kAbs)
TILECALC_REG_UNARY(Exp, kExp)
TILECALC_REG_UNARY(Ln, kLn)
TILECALC_REG_UNARY(Log, kLn)
TILECALC_REG_UNARY(Log2, kLog2)
TILECALC_REG_UNARY(Log10, kLog10)
TILECALC_REG_UNARY(Neg, kNeg)
TILECALC_REG_UNARY(Not, kNot)
TILECALC_REG_UNARY(Relu, kRelu)
TILECALC_REG_UNARY(Sqrt, kSqrt)

TILECALC_REG_BINARY(Add, kAdd)
TILECALC_REG_BINARY(Sub, kSub)
TILECALC_REG_BINARY(Mul, kMul)
TILECALC_REG_BINARY(Div, kDiv)
TILECALC_REG_BINARY(Max, kMax)
TILECALC_REG_BINARY(Min, kMin)
TILECALC_REG_BINARY(And, kAnd)
TILECALC_REG_BINARY(Or, kOr)
TILECALC_REG_BINARY(Xor, kXor)
TILECALC_REG_BINARY(Prelu, kLeakyRelu)
TILECALC_REG_BINARY(MulAddDst, kMulAddDst)
TILECALC_REG_BINARY(Mula, kMulAddDst)
TILECALC_REG_BINARY(MulDstAdd, kFusedMulAdd)
TILECALC_REG_BINARY(FusedMulDstAdd, kFusedMulAdd)
TILECALC_REG_BINARY(AbsSub, kAbsSub)
TILECALC_REG_BINARY(FusedAbsSub, kAbsSub)

TILECALC_REG_WITH_SCALAR(Adds, kAdd)
TILECALC_REG_WITH_SCALAR(Muls, kMul)
TILECALC_REG_WITH_SCALAR(Maxs, kMax)
TILECALC_REG_WITH_SCALAR(Mins, kMin)
TILECALC_REG_WITH_SCALAR(Axpy, kAxpy)
TILECALC_REG_WITH_SCALAR(LeakyRelu, kLeakyRelu)
TILECALC_REG_WITH_SCALAR(ShiftLefts, kShiftLeft)
TILECALC_REG_WITH_SCALAR(ShiftRights, kShiftRight)

TILECALC_REG_SHIFT(ShiftLeft, kShiftLeft)
TILECALC_REG_SHIFT(ShiftRight, kShiftRight)

TILECALC_REG_CARRY(Add, AddC, kAdd)
TILECALC_REG_CARRY(AddCarryOut, AddCarryOuts, kAdd)
TILECALC_REG_CARRY(Sub, SubC, kSub)
TILECALC_REG_CARRY(SubCarryOut, SubCarryOuts, kSub)

TILECALC_REG_WITH_CAST(MulsCast, ExpSub)
TILECALC_REG_WITH_CAST(FusedMulsCast, FusedExpSub)

/// The modulus of complex numbers.
template <class T = DefaultType, class Source = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, class U,
          class V, std::enable_if_t<!std::is_same_v<U, V>, int> = 0>
void Abs(U& dst, const V& src, const MaskReg& mask) {
  TILECALC_CALCULATE(Abs, kAbs, src, {});
}

template <class T = DefaultType, class U>
void Mull(U& low, U& high, const U& src0, const U& src1, const MaskReg& mask) {
  tk::Issue(tk::LongArithmetic{"Mull", tk::Function::kMul, tk::In(low), tk::In(src0), tk::In(src1), &mask, &high});
}

template <class T = DefaultType, CMPMODE kMode = CMPMODE::EQ, class U>
TILECALC_UNWATCHED void Compare(MaskReg& dst, const U& src0, const U& src1, const MaskReg& mask) {
  tk::Issue(
      tk::RegisterComparison{"Compare", static_cast<tk::Relation>(kMode), &dst, tk::In(src0), tk::In(src1), &mask});
}

TILECALC_REG_COMPARE_SCALAR(Compares)
TILECALC_REG_COMPARE_SCALAR(CompareScalar)

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};

inline constexpr CastTrait castTrait{};

template <class T = DefaultType, class Source = DefaultType, const CastTrait& kTrait = castTrait, class U, class V>
TILECALC_UNWATCHED void Cast(U& dst, const V& src, const MaskReg& mask) {
  TILECALC_CAST("Cast", dst, src, kTrait.roundMode, kTrait.layoutMode, kTrait.mrgMode == MaskMergeMode::MERGING,
                kTrait.satMode != SatMode::NO_SAT);
}

template <class T = DefaultType, RoundMode kRounding = RoundMode::CAST_NONE,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, class U>
TILECALC_UNWATCHED void Truncate(U& dst, const U& src, const MaskReg& mask) {
  TILECALC_CAST("Truncate", dst, src, kRounding, 0, kMode == MaskMergeMode::MERGING);
}

using AscendC::ReduceType;
enum class PairReduce { SUM };

TILECALC_REG_REDUCTION(Reduce, kAll)
TILECALC_REG_REDUCTION(ReduceDataBlock, kBlock)
TILECALC_REG_NAMED_REDUCTION(ReduceMax, kMax, kAll)
TILECALC_REG_NAMED_REDUCTION(ReduceMin, kMin, kAll)
TILECALC_REG_NAMED_REDUCTION(ReduceSumWithDataBlock, kSum, kBlock)
TILECALC_REG_NAMED_REDUCTION(ReduceMaxWithDataBlock, kMax, kBlock)
TILECALC_REG_NAMED_REDUCTION(ReduceMinWithDataBlock, kMin, kBlock)
TILECALC_REG_NAMED_REDUCTION(PairReduceSum, kSum, kPair)

template <class T = DefaultType, class Source = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, class U,
          class V>
TILECALC_UNWATCHED void ReduceSum(U& dst, const V& src, const MaskReg& mask) {
  TILECALC_REG_REDUCE(ReduceSum, tk::Fold::kSum, kAll);
}

template <PairReduce kType = PairReduce::SUM, class T = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING,
          class U>
TILECALC_UNWATCHED void PairReduceElem(U& dst, const U& src, const MaskReg& mask) {
  TILECALC_REG_REDUCE(PairReduceElem, tk::Fold::kSum, kPair);
}

constexpr CastTrait TilecalcLowCast(SatMode saturation, RoundMode rounding) {
  return {RegLayout::ZERO, saturation, MaskMergeMode::ZEROING, rounding};
}

}  // namespace AscendC::Reg

// These traits are internal to CANN. Its manual and published kernels use them all the same.
#define TILECALC_TRAITS(ending, rounding)                               \
  inline constexpr Reg::CastTrait layoutZMrgZ##ending =                 \
      Reg::TilecalcLowCast(Reg::SatMode::UNKNOWN, RoundMode::rounding); \
  inline constexpr Reg::CastTrait layoutZSatSMrgZ##ending =             \
      Reg::TilecalcLowCast(Reg::SatMode::SAT, RoundMode::rounding);

namespace AscendC {

TILECALC_TRAITS(, UNKNOWN)
TILECALC_TRAITS(RndR, CAST_RINT)
TILECALC_TRAITS(RndA, CAST_ROUND)
TILECALC_TRAITS(RndF, CAST_FLOOR)
TILECALC_TRAITS(RndC, CAST_CEIL)
TILECALC_TRAITS(RndZ, CAST_TRUNC)
inline constexpr Reg::CastTrait LayoutZMrgZRndRSatNS = Reg::TilecalcLowCast(Reg::SatMode::NO_SAT, RoundMode::CAST_RINT);

}  // namespace AscendC

#endif
