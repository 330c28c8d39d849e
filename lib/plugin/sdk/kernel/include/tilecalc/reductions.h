#ifndef TILECALC_KERNEL_REDUCTIONS_H_
#define TILECALC_KERNEL_REDUCTIONS_H_

// The basic API's reductions, under their present names and their older ones.

#include "repeats.h"

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };

/// In the order of the engine's `Reduction::Layout`.
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace tilecalc_kernel {

constexpr Fold FoldOf(AscendC::ReduceType type) { return static_cast<Fold>(static_cast<int>(type) + 1); }

/// Only the extreme of a whole repeat has an index.
constexpr Reduction::Layout LayoutOf(Fold fold, Reduction::Group group, AscendC::ReduceOrder order) {
  return fold != Fold::kSum && group == Reduction::kRepeat ? static_cast<Reduction::Layout>(order) : Reduction::kValue;
}

}  // namespace tilecalc_kernel

/// `first` and `second` are the mask and the repeats, which the older names take in either order. The template's
/// parameters follow.
#define TILECALC_REDUCE_PARTS(Name, fold, group, first, second, ...)                                            \
  template <__VA_ARGS__>                                                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, first, second, tk::Whole dst_repeat,          \
            tk::Whole src_block, tk::Whole src_repeat, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {    \
    tk::Issue(tk::Reduction{#Name, fold, tk::Reduction::group, tk::LayoutOf(fold, tk::Reduction::group, order), \
                            tk::At(dst, 1, dst_repeat), tk::At(src, src_block, src_repeat),                     \
                            mask.For(repeats, kSetsMask)});                                                     \
  }
#define TILECALC_REDUCE(Name, group)                                                                                 \
  TILECALC_REDUCE_PARTS(Name, tk::FoldOf(kType), group, tk::Mask mask, tk::Whole repeats, ReduceType kType, class T, \
                        class U, bool kSetsMask = true)
#define TILECALC_WHOLE_REDUCE(Name, fold)                                                         \
  TILECALC_REDUCE_PARTS(Name, tk::Fold::fold, kRepeat, tk::Mask mask, tk::Whole repeats, class T, \
                        bool kSetsMask = true, class U)
#define TILECALC_BLOCK_REDUCE(Name, fold, group)                                                                       \
  TILECALC_REDUCE_PARTS(Name, tk::Fold::fold, group, tk::Whole repeats, tk::Mask mask, class T, bool kSetsMask = true, \
                        class U)

#define TILECALC_REDUCE_EXTREME(Name, fold)                                                                            \
  template <class T>                                                                                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, tk::Whole count,         \
            bool with_index = false) {                                                                                 \
    tk::Issue(tk::Reduction{#Name, tk::Fold::fold, tk::Reduction::kAll,                                                \
                            with_index ? tk::Reduction::kValueIndex : tk::Reduction::kValue, tk::At(dst), tk::At(src), \
                            tk::Count(count), tk::At(work)});                                                          \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, tk::Mask mask,           \
            tk::Whole repeats, tk::Whole src_repeat, bool with_index = false) {                                        \
    tk::Issue(tk::Reduction{#Name, tk::Fold::fold, tk::Reduction::kAll,                                                \
                            with_index ? tk::Reduction::kValueIndex : tk::Reduction::kValue, tk::At(dst),              \
                            tk::At(src, 1, src_repeat), mask.For(repeats), tk::At(work)});                             \
  }

namespace AscendC {

TILECALC_REDUCE(ReducePairElem, kPair)
TILECALC_REDUCE(ReduceDataBlock, kBlock)
TILECALC_REDUCE(ReduceRepeat, kRepeat)
TILECALC_BLOCK_REDUCE(PairReduceSum, kSum, kPair)
TILECALC_BLOCK_REDUCE(BlockReduceSum, kSum, kBlock)
TILECALC_BLOCK_REDUCE(BlockReduceMax, kMax, kBlock)
TILECALC_BLOCK_REDUCE(BlockReduceMin, kMin, kBlock)
TILECALC_WHOLE_REDUCE(WholeReduceSum, kSum)
TILECALC_WHOLE_REDUCE(WholeReduceMax, kMax)
TILECALC_WHOLE_REDUCE(WholeReduceMin, kMin)
TILECALC_REDUCE_EXTREME(ReduceMax, kMax)
TILECALC_REDUCE_EXTREME(ReduceMin, kMin)

template <class T, bool kSetsMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, tk::Whole repeats, tk::Mask mask,
                     tk::Whole /*dst_block*/, tk::Whole src_block, tk::Whole dst_repeat, tk::Whole src_repeat) {
  WholeReduceSum<T, kSetsMask>(dst, src, mask, repeats, dst_repeat, src_block, src_repeat);
}

template <class T, bool kSetsMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, tk::Whole count) {
  tk::Issue(tk::Reduction{"ReduceSum", tk::Fold::kSum, tk::Reduction::kAll, tk::Reduction::kValue, tk::At(dst),
                          tk::At(src), tk::Count(count, kSetsMask), tk::At(work)});
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, tk::Mask mask,
               tk::Whole repeats, tk::Whole src_repeat) {
  tk::Issue(tk::Reduction{"ReduceSum", tk::Fold::kSum, tk::Reduction::kAll, tk::Reduction::kValue, tk::At(dst),
                          tk::At(src, 1, src_repeat), mask.For(repeats), tk::At(work)});
}

template <class T = int64_t>
T GetReduceRepeatSumSpr() {
  return tk::ValueOf<T>(tk::Issue(tk::Query{tk::Query::kSum}));
}

template <class T = int64_t>
T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}

template <class T>
void GetReduceRepeatMaxMinSpr(T& value, T& index) {
  value = tk::ValueOf<T>(tk::Issue(tk::Query{tk::Query::kExtreme}));
  index = tk::ValueOf<T>(tk::Issue(tk::Query{tk::Query::kExtremeIndex}));
}

template <class T>
void GetReduceMaxMinCount(T& value, T& index) {
  GetReduceRepeatMaxMinSpr(value, index);
}

}  // namespace AscendC

#endif
