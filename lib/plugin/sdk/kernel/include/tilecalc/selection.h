#ifndef TILECALC_KERNEL_SELECTION_H_
#define TILECALC_KERNEL_SELECTION_H_

// Comparisons, and the instructions that follow their bits.

#include "repeats.h"

#define TILECALC_COMPARE_SCALAR(Name)                                                                            \
  template <class T, class U, class Number>                                                                      \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, Number src1, CMPMODE mode, tk::Whole count) { \
    tk::Issue(tk::Comparison{#Name,                                                                              \
                             tk::At(dst),                                                                        \
                             tk::At(src0),                                                                       \
                             {},                                                                                 \
                             static_cast<tk::Relation>(mode),                                                    \
                             tk::Count(count),                                                                   \
                             tk::ScalarOf<T>(src1)});                                                            \
  }                                                                                                              \
  template <class T, class U, bool kSetsMask = true, class Number>                                               \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, Number src1, CMPMODE mode, tk::Mask mask,     \
            tk::Whole repeats, const UnaryRepeatParams& params) {                                                \
    tk::Issue(tk::Comparison{#Name,                                                                              \
                             tk::At(dst),                                                                        \
                             tk::AsSource(src0, params),                                                         \
                             {},                                                                                 \
                             static_cast<tk::Relation>(mode),                                                    \
                             mask.For(repeats, kSetsMask),                                                       \
                             tk::ScalarOf<T>(src1)});                                                            \
  }

namespace AscendC {

/// In the order of the engine's `Relation`.
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             tk::Whole count) {
  tk::Issue(tk::Comparison{"Compare", tk::At(dst), tk::At(src0), tk::At(src1), static_cast<tk::Relation>(mode),
                           tk::Count(count)});
}

template <class T, class U, bool kSetsMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             tk::Mask mask, tk::Whole repeats, const BinaryRepeatParams& params) {
  tk::Issue(tk::Comparison{"Compare", tk::At(dst), tk::AsLeft(src0, params), tk::AsRight(src1, params),
                           static_cast<tk::Relation>(mode), mask.For(repeats, kSetsMask)});
}

template <class T, bool kSetsMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, tk::Mask mask,
             const BinaryRepeatParams& params) {
  tk::Issue(tk::Comparison{"Compare",
                           {},
                           tk::AsLeft(src0, params),
                           tk::AsRight(src1, params),
                           static_cast<tk::Relation>(mode),
                           mask.For(1, kSetsMask)});
}

TILECALC_COMPARE_SCALAR(Compares)
TILECALC_COMPARE_SCALAR(CompareScalar)

template <class T>
void GetCmpMask(const LocalTensor<T>& dst) {
  tk::Issue(tk::CompareRegister{tk::At(dst), false});
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src) {
  tk::Issue(tk::CompareRegister{tk::At(src), true});
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, tk::Whole count) {
  tk::Issue(tk::Selection{tk::At(dst), tk::At(bits), tk::At(src0), tk::At(src1), static_cast<int32_t>(mode),
                          tk::Count(count)});
}

template <class T, class U, class Number, tk::IfNumber<Number> = 0>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, Number src1,
            SELMODE mode, tk::Whole count) {
  tk::Issue(tk::Selection{tk::At(dst),
                          tk::At(bits),
                          tk::At(src0),
                          {},
                          static_cast<int32_t>(mode),
                          tk::Count(count),
                          tk::ScalarOf<T>(src1),
                          true});
}

template <class T, class U, bool kSetsMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, tk::Mask mask, tk::Whole repeats,
            const BinaryRepeatParams& params) {
  tk::Issue(tk::Selection{tk::AsTarget(dst, params), tk::At(bits), tk::AsLeft(src0, params), tk::AsRight(src1, params),
                          static_cast<int32_t>(mode), mask.For(repeats)});
}

template <class T, class U, bool kSetsMask = true, class Number, tk::IfNumber<Number> = 0>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, Number src1,
            SELMODE mode, tk::Mask mask, tk::Whole repeats, const BinaryRepeatParams& params) {
  tk::Issue(tk::Selection{tk::AsTarget(dst, params),
                          tk::At(bits),
                          tk::AsLeft(src0, params),
                          {},
                          static_cast<int32_t>(mode),
                          mask.For(repeats),
                          tk::ScalarOf<T>(src1),
                          true});
}

// These two follow the core's mask, and take their missing operand from `SetCmpMask`.

template <class T, SELMODE kMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, tk::Whole repeats,
            const BinaryRepeatParams& params) {
  tk::Issue(tk::Selection{tk::AsTarget(dst, params),
                          {},
                          tk::AsLeft(src0, params),
                          tk::AsRight(src1, params),
                          static_cast<int32_t>(kMode),
                          tk::Mask(0).For(repeats, false)});
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, tk::Whole repeats,
            const BinaryRepeatParams& params) {
  tk::Issue(tk::Selection{tk::AsTarget(dst, params),
                          tk::At(bits),
                          tk::AsLeft(src0, params),
                          {},
                          static_cast<int32_t>(SELMODE::VSEL_TENSOR_SCALAR_MODE),
                          tk::Mask(0).For(repeats, false)});
}

struct GatherMaskParams {
  GatherMaskParams() = default;
  constexpr GatherMaskParams(tk::Whole src0_block, tk::Whole repeats, tk::Whole src0_repeat, tk::Whole src1_repeat)
      : src0BlockStride(src0_block),
        repeatTimes(repeats),
        src0RepeatStride(src0_repeat),
        src1RepeatStride(src1_repeat) {}

  int64_t src0BlockStride = 1;
  int64_t repeatTimes = 0;
  int64_t src0RepeatStride = 8;
  int64_t src1RepeatStride = 8;
};

template <class T, class U>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& bits, bool has_count,
                uint32_t count, const GatherMaskParams& params, uint64_t& kept) {
  kept = tk::Issue(tk::Compaction{tk::At(dst), tk::At(src0, params.src0BlockStride, params.src0RepeatStride),
                                  tk::At(bits, 1, params.src1RepeatStride), 0, has_count, count, params.repeatTimes});
}

template <class T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t pattern, bool has_count, uint32_t count,
                const GatherMaskParams& params, uint64_t& kept) {
  kept = tk::Issue(tk::Compaction{tk::At(dst),
                                  tk::At(src0, params.src0BlockStride, params.src0RepeatStride),
                                  {},
                                  pattern,
                                  has_count,
                                  count,
                                  params.repeatTimes});
}

}  // namespace AscendC

#endif
