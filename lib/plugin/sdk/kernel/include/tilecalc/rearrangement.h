#ifndef TILECALC_KERNEL_REARRANGEMENT_H_
#define TILECALC_KERNEL_REARRANGEMENT_H_

// Instructions that fill, gather or transpose elements in UB.

#include "repeats.h"

namespace AscendC {

template <class T, class Number, tk::IfNumber<Number> = 0>
void Duplicate(const LocalTensor<T>& dst, Number value, tk::Whole count) {
  tk::Issue(tk::Move{"Duplicate", tk::At(dst), {}, tk::Count(count), tk::ScalarOf<T>(value)});
}

template <class T, bool kSetsMask = true, class Number>
void Duplicate(const LocalTensor<T>& dst, Number value, tk::Mask mask, tk::Whole repeats, tk::Whole dst_block,
               tk::Whole dst_repeat) {
  tk::Issue(tk::Move{
      "Duplicate", tk::At(dst, dst_block, dst_repeat), {}, mask.For(repeats, kSetsMask), tk::ScalarOf<T>(value)});
}

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  constexpr CopyRepeatParams(tk::Whole dst_block, tk::Whole src_block, tk::Whole dst_repeat, tk::Whole src_repeat)
      : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat), srcRepeatSize(src_repeat) {}

  int64_t dstStride = 0;
  int64_t srcStride = 0;
  int64_t dstRepeatSize = 8;
  int64_t srcRepeatSize = 8;
};

template <class T, bool kSetsMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, tk::Mask mask, tk::Whole repeats,
          const CopyRepeatParams& params) {
  tk::Issue(tk::Move{"Copy", tk::At(dst, params.dstStride, params.dstRepeatSize),
                     tk::At(src, params.srcStride, params.srcRepeatSize), mask.For(repeats, kSetsMask)});
}

template <class T, class Number>
void CreateVecIndex(const LocalTensor<T>& dst, Number first, tk::Whole count) {
  tk::Issue(
      tk::Progression{"CreateVecIndex", tk::At(dst), tk::Count(count), tk::ScalarOf<T>(first), tk::ScalarOf<T>(1)});
}

template <class T, class Number>
void CreateVecIndex(const LocalTensor<T>& dst, Number first, tk::Mask mask, tk::Whole repeats, tk::Whole dst_block,
                    tk::Whole dst_repeat) {
  tk::Issue(tk::Progression{"CreateVecIndex", tk::At(dst, dst_block, dst_repeat), mask.For(repeats),
                            tk::ScalarOf<T>(first), tk::ScalarOf<T>(1)});
}

template <class T, class First, class Step>
void Arange(const LocalTensor<T>& dst, First first, Step step, tk::Whole count) {
  tk::Issue(tk::Progression{"Arange", tk::At(dst), tk::Count(count), tk::ScalarOf<T>(first), tk::ScalarOf<T>(step)});
}

template <class T, class First, class Step>
void ArithProgression(const LocalTensor<T>& dst, First first, Step step, tk::Whole count) {
  tk::Issue(tk::Progression{"ArithProgression", tk::At(dst), tk::Count(count), tk::ScalarOf<T>(first),
                            tk::ScalarOf<T>(step)});
}

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(tk::Whole dst_block, tk::Whole dst_repeat)
      : dstBlkStride(dst_block), dstRepStride(dst_repeat) {}

  int64_t dstBlkStride = 1;
  int64_t dstRepStride = 8;
};

using GatherRepeatParams = BrcbRepeatParams;

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, tk::Whole repeats, const BrcbRepeatParams& params) {
  tk::Issue(tk::Spread{tk::AsTarget(dst, params), tk::At(src), repeats});
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            tk::Whole count) {
  tk::Issue(tk::Gathering{tk::At(dst), tk::At(src), tk::At(offsets), base, tk::Count(count), false});
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            tk::Mask mask, tk::Whole repeats, tk::Whole dst_repeat) {
  tk::Issue(tk::Gathering{tk::At(dst, 1, dst_repeat), tk::At(src), tk::At(offsets), base, mask.For(repeats), false});
}

template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             tk::Whole repeats, const GatherRepeatParams& params) {
  tk::Issue(tk::Gathering{tk::AsTarget(dst, params), tk::At(src), tk::At(offsets), 0, tk::Mask(0).For(repeats), true});
}

struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, tk::Whole repeats, tk::Whole dst_repeat,
                                 tk::Whole src_repeat)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(repeats),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  int64_t repeatTimes = 1;
  int64_t dstRepStride = 0;
  int64_t srcRepStride = 0;
};

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[16], const LocalTensor<T> (&src)[16],
                    const TransDataTo5HDParams& params) {
  tk::Operand targets[16];
  tk::Operand sources[16];
  for (int block = 0; block < 16; ++block) {
    targets[block] = tk::At(dst[block], 1, params.dstRepStride);
    sources[block] = tk::At(src[block], 1, params.srcRepStride);
  }
  tk::Issue(tk::BlockTranspose{"TransDataTo5HD", targets, sources, params.repeatTimes, params.dstHighHalf,
                               params.srcHighHalf});
}

template <class T>
void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params) {
  LocalTensor<T> targets[16];
  LocalTensor<T> sources[16];
  for (int block = 0; block < 16; ++block) {
    targets[block].tilecalc_buffer.address = dst[block];
    sources[block].tilecalc_buffer.address = src[block];
  }
  TransDataTo5HD(targets, sources, params);
}

template <class T>
void TransDataTo5HDImpl(T* const* dst, T* const* src, const TransDataTo5HDParams& params) {
  uint64_t targets[16];
  uint64_t sources[16];
  for (int block = 0; block < 16; ++block) {
    targets[block] = tk::At(dst[block]).address;
    sources[block] = tk::At(src[block]).address;
  }
  TransDataTo5HD<T>(targets, sources, params);
}

/// Transposes 16 by 16 elements of 16 bits.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  if (sizeof(T) != 2) tk::Issue(tk::Halt{true, "calls Transpose on elements that do not have 16 bits"});
  tk::Operand targets[16];
  tk::Operand sources[16];
  for (int block = 0; block < 16; ++block) {
    targets[block] = tk::At(dst[block * 16], 1, 0);
    sources[block] = tk::At(src[block * 16], 1, 0);
  }
  tk::Issue(tk::BlockTranspose{"Transpose", targets, sources, 1, false, false});
}

}  // namespace AscendC

#endif
