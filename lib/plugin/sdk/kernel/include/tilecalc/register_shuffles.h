#ifndef TILECALC_KERNEL_REGISTER_SHUFFLES_H_
#define TILECALC_KERNEL_REGISTER_SHUFFLES_H_

// The register API's calls that move elements, or make them. Where two names do the same, the second is older.

#include "register_types.h"

#define TILECALC_SHUFFLE(Name, kind, ...) tk::Issue(tk::Shuffle{#Name, kind, tk::In(dst), __VA_ARGS__})

#define TILECALC_REG_MOVE(Name)                                                                                  \
  template <class T = DefaultType, MaskMergeMode kMode = MaskMergeMode::MERGING, class U, tk::IfRegister<U> = 0> \
  TILECALC_UNWATCHED void Name(U& dst, const U& src, const MaskReg& mask) {                                      \
    TILECALC_SHUFFLE(Name, tk::Shuffle::kMove, tk::In(src), {}, &mask, kMode == MaskMergeMode::MERGING);         \
  }                                                                                                              \
  template <class T = DefaultType, class U, tk::IfRegister<U> = 0>                                               \
  TILECALC_UNWATCHED void Name(U& dst, const U& src) {                                                           \
    dst = src;                                                                                                   \
  }

#define TILECALC_REG_PAIR(Name, kind)                                                                 \
  template <class T = DefaultType, class U, tk::IfRegister<U> = 0>                                    \
  TILECALC_UNWATCHED void Name(U& dst, U& dst1, const U& src0, const U& src1) {                       \
    TILECALC_SHUFFLE(Name, tk::Shuffle::kind, tk::In(src0), tk::In(src1), nullptr, false, {}, &dst1); \
  }

#define TILECALC_REG_HALF(Name, kind)                                                                            \
  template <class T = DefaultType, class Source = DefaultType, HighLowPart kPart = HighLowPart::LOWEST, class U, \
            class V, tk::IfRegister<U> = 0>                                                                      \
  TILECALC_UNWATCHED void Name(U& dst, const V& src) {                                                           \
    TILECALC_SHUFFLE(Name, tk::Shuffle::kind, tk::In(src), {}, nullptr, false, {kPart == HighLowPart::HIGHEST}); \
  }

#define TILECALC_REG_SQUEEZE(Squeeze, Unsqueeze)                                                 \
  template <class T = DefaultType, GatherMaskMode kMode = GatherMaskMode::NO_STORE_REG, class U> \
  TILECALC_UNWATCHED void Squeeze(U& dst, const U& src, const MaskReg& mask) {                   \
    TILECALC_SHUFFLE(Squeeze, tk::Shuffle::kSqueeze, tk::In(src), {}, &mask, false,              \
                     {kMode == GatherMaskMode::STORE_REG});                                      \
  }                                                                                              \
  template <class T = DefaultType, class U>                                                      \
  TILECALC_UNWATCHED void Unsqueeze(U& dst, const MaskReg& mask) {                               \
    TILECALC_SHUFFLE(Unsqueeze, tk::Shuffle::kCountActive, tk::In(dst), {}, &mask);              \
  }

namespace AscendC::Reg {

enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class HistogramsBinType { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };

TILECALC_REG_MOVE(Move)
TILECALC_REG_MOVE(Copy)
TILECALC_REG_PAIR(Interleave, kInterleave)
TILECALC_REG_PAIR(DeInterleave, kDeinterleave)
TILECALC_REG_HALF(Pack, kPack)
TILECALC_REG_HALF(UnPack, kUnpack)
TILECALC_REG_SQUEEZE(Squeeze, Unsqueeze)
TILECALC_REG_SQUEEZE(GatherMask, PrefixSum)

template <class T = DefaultType, class Number, class U>
TILECALC_UNWATCHED void Duplicate(U& dst, Number value) {
  TILECALC_SHUFFLE(Duplicate, tk::Shuffle::kMove, tk::kScalarFor<U>, {}, nullptr, false,
                   tk::ScalarOf<typename U::ActualT>(value));
}

template <class T = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, class Number, class U,
          std::enable_if_t<!std::is_same_v<Number, U>, int> = 0>
TILECALC_UNWATCHED void Duplicate(U& dst, Number value, const MaskReg& mask) {
  TILECALC_SHUFFLE(Duplicate, tk::Shuffle::kMove, tk::kScalarFor<U>, {}, &mask, kMode == MaskMergeMode::MERGING,
                   tk::ScalarOf<typename U::ActualT>(value));
}

template <class T = DefaultType, HighLowPart kPart = HighLowPart::LOWEST, MaskMergeMode kMode = MaskMergeMode::ZEROING,
          class U>
TILECALC_UNWATCHED void Duplicate(U& dst, const U& src, const MaskReg& mask) {
  TILECALC_SHUFFLE(Duplicate, kPart == HighLowPart::LOWEST ? tk::Shuffle::kRepeatFirst : tk::Shuffle::kRepeatLast,
                   tk::In(src), {}, &mask, kMode == MaskMergeMode::MERGING);
}

template <class T = DefaultType, class U, tk::IfRegister<U> = 0>
TILECALC_UNWATCHED void Select(U& dst, const U& src0, const U& src1, const MaskReg& mask) {
  TILECALC_SHUFFLE(Select, tk::Shuffle::kSelect, tk::In(src0), tk::In(src1), &mask);
}

template <class T = DefaultType, class Index = DefaultType, class U, class V>
TILECALC_UNWATCHED void Gather(U& dst, const U& src, const V& indices) {
  TILECALC_SHUFFLE(Gather, tk::Shuffle::kGather, tk::In(src), tk::In(indices));
}

template <class T = DefaultType, IndexOrder kOrder = IndexOrder::INCREASE_ORDER, class Number, class U>
TILECALC_UNWATCHED void Arange(U& dst, Number least) {
  TILECALC_SHUFFLE(Arange, kOrder == IndexOrder::INCREASE_ORDER ? tk::Shuffle::kAscend : tk::Shuffle::kDescend,
                   tk::kScalarFor<U>, {}, nullptr, false, tk::ScalarOf<typename U::ActualT>(least));
}

template <class T = DefaultType, class Count = DefaultType, HistogramsBinType kBin, HistogramsType kType, class U,
          class V>
TILECALC_UNWATCHED void Histograms(V& dst, const U& src, const MaskReg& mask) {
  TILECALC_SHUFFLE(Histograms,
                   kType == HistogramsType::FREQUENCY ? tk::Shuffle::kHistogram : tk::Shuffle::kRunningHistogram,
                   tk::In(src), {}, &mask, false, {static_cast<uint64_t>(kBin)});
}

}  // namespace AscendC::Reg

#endif
