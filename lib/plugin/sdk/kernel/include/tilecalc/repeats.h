#ifndef TILECALC_KERNEL_REPEATS_H_
#define TILECALC_KERNEL_REPEATS_H_

// Masks and strides, which the vector instructions share.

#include "tensors.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(tk::Whole dst_block, tk::Whole src_block, tk::Whole dst_repeat, tk::Whole src_repeat)
      : dstBlkStride(dst_block), srcBlkStride(src_block), dstRepStride(dst_repeat), srcRepStride(src_repeat) {}

  int64_t dstBlkStride = 1;
  int64_t srcBlkStride = 1;
  int64_t dstRepStride = 8;
  int64_t srcRepStride = 8;
  uint32_t blockNumber = 8;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(tk::Whole dst_block, tk::Whole src0_block, tk::Whole src1_block, tk::Whole dst_repeat,
                               tk::Whole src0_repeat, tk::Whole src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  int64_t dstBlkStride = 1;
  int64_t src0BlkStride = 1;
  int64_t src1BlkStride = 1;
  int64_t dstRepStride = 8;
  int64_t src0RepStride = 8;
  int64_t src1RepStride = 8;
  uint32_t blockNumber = 8;
};

inline void SetMaskCount() { tk::Issue(tk::Setting{tk::Setting::kCounterMode, 1}); }
inline void SetMaskNorm() { tk::Issue(tk::Setting{tk::Setting::kCounterMode, 0}); }

template <class T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low) {
  tk::Issue(tk::Setting{tk::Setting::kMaskBits, low, high});
}

template <class T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(int32_t length) {
  if (kMode == MaskMode::COUNTER) return SetVectorMask<T>(0, length);
  tk::Issue(tk::Setting{tk::Setting::kMaskLength, static_cast<uint64_t>(length), ONE_REPEAT_BYTE_SIZE / sizeof(T)});
}

inline void ResetMask() { SetVectorMask<half>(FULL_MASK, FULL_MASK); }

}  // namespace AscendC

namespace tilecalc_kernel {

// Each gives a tensor the strides of its place in the call.

template <class T, class Params>
Operand AsTarget(const AscendC::LocalTensor<T>& tensor, const Params& params) {
  return At(tensor, params.dstBlkStride, params.dstRepStride);
}

template <class T>
Operand AsSource(const AscendC::LocalTensor<T>& tensor, const AscendC::UnaryRepeatParams& params) {
  return At(tensor, params.srcBlkStride, params.srcRepStride);
}

template <class T>
Operand AsLeft(const AscendC::LocalTensor<T>& tensor, const AscendC::BinaryRepeatParams& params) {
  return At(tensor, params.src0BlkStride, params.src0RepStride);
}

template <class T>
Operand AsRight(const AscendC::LocalTensor<T>& tensor, const AscendC::BinaryRepeatParams& params) {
  return At(tensor, params.src1BlkStride, params.src1RepStride);
}

}  // namespace tilecalc_kernel

#endif
