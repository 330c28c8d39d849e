#ifndef TILECALC_KERNEL_OLDER_CALLS_H_
#define TILECALC_KERNEL_OLDER_CALLS_H_

// Older names that published cube kernels use, and forms for older chips that their shared headers mention.

#include "cube.h"
#include "order.h"

#define PRELOAD(length) ::AscendC::ICachePreLoad(length)

enum pad_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };

namespace AscendC {

/// The engine's flags between cores need no memory.
inline void SetSyncBaseAddr(uint64_t /*address*/) {}

template <pipe_t kPipe>
void NotifyEvent(uint16_t flag) {
  CrossCoreSetFlag<2, kPipe>(flag);
}

template <pipe_t kPipe = PIPE_S, uint8_t kMode = 0>
void WaitEvent(uint16_t flag) {
  CrossCoreWaitFlag<kMode, kPipe>(flag);
}

inline void Load3DSetFMatrixCal(uint16_t height, uint16_t width, const uint8_t* padding) {
  SetFmatrix(height, width, padding, FmatrixMode::FMATRIX_LEFT);
}

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

struct DataCopyEnhancedParams {
  DataCopyEnhancedParams() = default;
  constexpr DataCopyEnhancedParams(BlockMode block_mode, DeqScale deq_scale, uint64_t deq_value, uint8_t sid_store_mode,
                                   bool is_relu, pad_t pad_mode, uint64_t pad_value)
      : blockMode(block_mode),
        deqScale(deq_scale),
        deqValue(deq_value),
        sidStoreMode(sid_store_mode),
        isRelu(is_relu),
        padMode(pad_mode),
        padValue(pad_value) {}

  BlockMode blockMode{};
  DeqScale deqScale{};
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode{};
  uint64_t padValue = 0;
  uint64_t deqTensorAddr = 0;
};

template <class Target, class Source>
void DataCopy(const Target& /*dst*/, const Source& /*src*/, const DataCopyParams& /*params*/,
              const DataCopyEnhancedParams& /*more*/) {
  tk::Refuse("DataCopy with DataCopyEnhancedParams");
}

template <class T = int32_t>
struct FixpipeParams {
  struct Quantisation {
    QuantMode_t quantPre{};
    uint64_t deqScalar = 0;
  };

  struct Rows {
    bool nz2ndEn = false;
    int64_t ndNum = 1;
    int64_t srcNdStride = 0;
    int64_t dstNdStride = 0;
    int64_t originalNSize = 0;
  };

  FixpipeParams() = default;
  constexpr FixpipeParams(tk::Whole count, tk::Whole length, tk::Whole src_stride, tk::Whole dst_stride)
      : cburstNum(count), burstLen(length), srcStride(src_stride), dstStride(dst_stride) {}

  int64_t cburstNum = 1;
  int64_t burstLen = 1;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  Quantisation quantParams;
  bool reluEn = false;
  Rows nz2ndParams;
  int64_t unitFlag = 0;
};

/// Like any instruction of the cube, it does nothing on a vector core.
template <class T, class U, template <class> class Target>
void Fixpipe(const Target<T>& /*dst*/, const LocalTensor<U>& /*src*/, const FixpipeParams<U>& /*params*/) {
  if (g_coreType == AIC) tk::Refuse("Fixpipe with FixpipeParams");
}

template <class T, class U, class V, template <class> class Target>
void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const LocalTensor<V>& /*scales*/,
             const FixpipeParams<U>& params) {
  Fixpipe(dst, src, params);
}

}  // namespace AscendC

#endif
