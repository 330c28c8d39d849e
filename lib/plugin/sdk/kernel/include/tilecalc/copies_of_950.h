#ifndef TILECALC_KERNEL_COPIES_OF_950_H_
#define TILECALC_KERNEL_COPIES_OF_950_H_

// What the 950 adds to the copies between global memory and UB: rows without padding, two outer loops, and copies of up
// to five axes. The last have older names too, which start with `MultiCopy`.

#include "copies.h"

#define TILECALC_COPIES_WITH_MODE(Params, Padding, form)                                                         \
  template <class T, PaddingMode kMode>                                                                          \
  void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,                  \
                   const Padding& padding) {                                                                     \
    tk::Copy copy = tk::CopyOf("DataCopyPad", tk::Copy::kIn, tk::Copy::form, tk::At(dst), tk::At(src), params);  \
    copy.is_compact = kMode == PaddingMode::Compact;                                                             \
    tk::IssuePadded(copy, padding);                                                                              \
  }                                                                                                              \
  template <class T, PaddingMode kMode>                                                                          \
  void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {                \
    tk::Copy copy = tk::CopyOf("DataCopyPad", tk::Copy::kOut, tk::Copy::form, tk::At(dst), tk::At(src), params); \
    copy.is_compact = kMode == PaddingMode::Compact;                                                             \
    tk::Issue(copy);                                                                                             \
  }

namespace AscendC {

enum class PaddingMode : uint8_t { Normal, Compact };

TILECALC_COPIES_WITH_MODE(DataCopyParams, DataCopyPadParams, kBytes)
TILECALC_COPIES_WITH_MODE(DataCopyExtParams, DataCopyPadExtParams<T>, kLongBytes)

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
  LoopModeParams() = default;
  constexpr LoopModeParams(tk::Whole inner, tk::Whole outer, tk::Whole inner_source, tk::Whole inner_target,
                           tk::Whole outer_source, tk::Whole outer_target)
      : loop1Size(inner),
        loop2Size(outer),
        loop1SrcStride(inner_source),
        loop1DstStride(inner_target),
        loop2SrcStride(outer_source),
        loop2DstStride(outer_target) {}

  int64_t loop1Size = 0;
  int64_t loop2Size = 0;
  int64_t loop1SrcStride = 0;
  int64_t loop1DstStride = 0;
  int64_t loop2SrcStride = 0;
  int64_t loop2DstStride = 0;
};

inline void SetLoopModePara(const LoopModeParams& params, DataCopyMVType type) {
  tk::Issue(tk::CopyLoops{type == DataCopyMVType::OUT_TO_UB ? tk::Copy::kIn : tk::Copy::kOut,
                          {params.loop1Size, params.loop1SrcStride, params.loop1DstStride},
                          {params.loop2Size, params.loop2SrcStride, params.loop2DstStride}});
}

inline void ResetLoopModePara(DataCopyMVType type) { SetLoopModePara({1, 1, 0, 0, 0, 0}, type); }

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xFFFF;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};

inline constexpr NdDmaConfig kDefaultNdDmaConfig{};

template <uint8_t kRank>
struct NdDmaLoopInfo {
  uint64_t loopSrcStride[kRank] = {};
  uint32_t loopDstStride[kRank] = {};
  uint32_t loopSize[kRank] = {};
  uint8_t loopLpSize[kRank] = {};
  uint8_t loopRpSize[kRank] = {};
};

template <class T, uint8_t kRank>
struct NdDmaParams {
  NdDmaLoopInfo<kRank> loopInfo;
  T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
inline constexpr NdDmaConfig kDefaultMultiCopyConfig{};

template <uint8_t kRank>
using MultiCopyLoopInfo = NdDmaLoopInfo<kRank>;

template <class T, uint8_t kRank>
using MultiCopyParams = NdDmaParams<T, kRank>;

template <class T, uint8_t kRank, const NdDmaConfig& kConfig = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const NdDmaParams<T, kRank>& params) {
  static_assert(1 <= kRank && kRank <= tk::AxesCopy::kMostAxes, "such a copy has from 1 to 5 axes");
  tk::AxesCopy copy{tk::At(dst), tk::At(src), kConfig.isNearestValueMode, tk::ScalarOf<T>(params.constantValue)};
  const NdDmaLoopInfo<kRank>& loops = params.loopInfo;
  for (int axis = 0; axis < kRank; ++axis) {
    copy.axes[axis] = {loops.loopSize[axis], static_cast<int64_t>(loops.loopSrcStride[axis]), loops.loopDstStride[axis],
                       kConfig.loopLpSize != NdDmaConfig::unsetPad ? kConfig.loopLpSize : loops.loopLpSize[axis],
                       kConfig.loopRpSize != NdDmaConfig::unsetPad ? kConfig.loopRpSize : loops.loopRpSize[axis]};
  }
  tk::Issue(copy);
}

/// The engine has no cache for these copies, so they always see global memory as it is.
inline void NdDmaDci() {}

}  // namespace AscendC

#endif
