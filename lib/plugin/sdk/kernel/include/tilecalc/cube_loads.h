#ifndef TILECALC_KERNEL_CUBE_LOADS_H_
#define TILECALC_KERNEL_CUBE_LOADS_H_

// `LoadData` in its forms, which fill L0A and L0B.

#include "cube_copies.h"

namespace AscendC {

struct LoadData2DParams {
  LoadData2DParams() = default;
  constexpr LoadData2DParams(tk::Whole start_index, tk::Whole repeat_times, tk::Whole src_stride, tk::Whole own_sid,
                             tk::Whole dst_gap, bool if_transpose, tk::Whole addr_mode)
      : startIndex(start_index),
        repeatTimes(repeat_times),
        srcStride(src_stride),
        sid(own_sid),
        dstGap(dst_gap),
        ifTranspose(if_transpose),
        addrMode(addr_mode) {}

  int64_t startIndex = 0;
  int64_t repeatTimes = 0;
  int64_t srcStride = 0;
  int64_t sid = 0;
  int64_t dstGap = 0;
  bool ifTranspose = false;
  int64_t addrMode = 0;
};

using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
  LoadData2DParamsV2() = default;
  constexpr LoadData2DParamsV2(tk::Whole m_start_position, tk::Whole k_start_position, tk::Whole m_step,
                               tk::Whole k_step, tk::Whole src_stride, tk::Whole dst_stride, bool if_transpose,
                               tk::Whole own_sid)
      : mStartPosition(m_start_position),
        kStartPosition(k_start_position),
        mStep(m_step),
        kStep(k_step),
        srcStride(src_stride),
        dstStride(dst_stride),
        ifTranspose(if_transpose),
        sid(own_sid) {}

  int64_t mStartPosition = 0;
  int64_t kStartPosition = 0;
  int64_t mStep = 0;
  int64_t kStep = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  bool ifTranspose = false;
  int64_t sid = 0;
};

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  constexpr LoadData2dTransposeParams(tk::Whole start_index, tk::Whole repeat_times, tk::Whole src_stride,
                                      tk::Whole dst_gap, tk::Whole dst_frac_gap, tk::Whole addr_mode = 0)
      : startIndex(start_index),
        repeatTimes(repeat_times),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(dst_frac_gap),
        addrMode(addr_mode) {}

  int64_t startIndex = 0;
  int64_t repeatTimes = 0;
  int64_t srcStride = 0;
  int64_t dstGap = 0;
  int64_t dstFracGap = 0;
  int64_t addrMode = 0;
};

struct LoadData2dTransposeParamsV2 {
  LoadData2dTransposeParamsV2() = default;
  constexpr LoadData2dTransposeParamsV2(tk::Whole start_index, tk::Whole repeat_times, tk::Whole src_stride,
                                        tk::Whole dst_gap, tk::Whole dst_frac_gap, tk::Whole src_frac_gap,
                                        tk::Whole addr_mode = 0)
      : startIndex(start_index),
        repeatTimes(repeat_times),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(dst_frac_gap),
        srcFracGap(src_frac_gap),
        addrMode(addr_mode) {}

  int64_t startIndex = 0;
  int64_t repeatTimes = 0;
  int64_t srcStride = 0;
  int64_t dstGap = 0;
  int64_t dstFracGap = 0;
  int64_t srcFracGap = 0;
  int64_t addrMode = 0;
};

struct LoadData2DMxParams {
  LoadData2DMxParams() = default;
  constexpr LoadData2DMxParams(tk::Whole x_start_position, tk::Whole y_start_position, tk::Whole x_step,
                               tk::Whole y_step, tk::Whole src_stride, tk::Whole dst_stride)
      : xStartPosition(x_start_position),
        yStartPosition(y_start_position),
        xStep(x_step),
        yStep(y_step),
        srcStride(src_stride),
        dstStride(dst_stride) {}

  int64_t xStartPosition = 0;
  int64_t yStartPosition = 0;
  int64_t xStep = 0;
  int64_t yStep = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
};

struct LoadDataRepeatParamWithStride {
  LoadDataRepeatParamWithStride() = default;
  constexpr LoadDataRepeatParamWithStride(tk::Whole repeat_stride, tk::Whole repeat_time, tk::Whole repeat_mode,
                                          tk::Whole dst_stride = 0)
      : repeatStride(repeat_stride), repeatTime(repeat_time), repeatMode(repeat_mode), dstStride(dst_stride) {}

  int64_t repeatStride = 0;
  int64_t repeatTime = 1;
  int64_t repeatMode = 0;
  int64_t dstStride = 0;
};

using LoadDataRepeatParam = LoadDataRepeatParamWithStride;

template <class T>
struct LoadData3DParamsV2 {
  LoadData3DParamsV2() = default;
  LoadData3DParamsV2(const uint8_t* padding, tk::Whole l1_h, tk::Whole l1_w, tk::Whole channel_size,
                     tk::Whole k_extension, tk::Whole m_extension, tk::Whole k_start_pt, tk::Whole m_start_pt,
                     tk::Whole stride_w, tk::Whole stride_h, tk::Whole filter_w, tk::Whole filter_h,
                     tk::Whole dilation_filter_w, tk::Whole dilation_filter_h, bool transposes, bool has_small_k,
                     T value, bool is_wider = false, bool is_higher = false, bool uses_right_map = false)
      : padList{padding[0], padding[1], padding[2], padding[3]},
        l1H(l1_h),
        l1W(l1_w),
        channelSize(channel_size),
        kExtension(k_extension),
        mExtension(m_extension),
        kStartPt(k_start_pt),
        mStartPt(m_start_pt),
        strideW(stride_w),
        strideH(stride_h),
        filterW(filter_w),
        filterH(filter_h),
        dilationFilterW(dilation_filter_w),
        dilationFilterH(dilation_filter_h),
        enTranspose(transposes),
        enSmallK(has_small_k),
        padValue(value),
        filterSizeW(is_wider),
        filterSizeH(is_higher),
        fMatrixCtrl(uses_right_map) {}

  uint8_t padList[4] = {};
  int64_t l1H = 0;
  int64_t l1W = 0;
  int64_t channelSize = 0;
  int64_t kExtension = 0;
  int64_t mExtension = 0;
  int64_t kStartPt = 0;
  int64_t mStartPt = 0;
  int64_t strideW = 1;
  int64_t strideH = 1;
  int64_t filterW = 1;
  int64_t filterH = 1;
  int64_t dilationFilterW = 1;
  int64_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  T padValue{};
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() = default;
  constexpr LoadData3DParamsV2Pro(tk::Whole channel_size, bool en_transpose, bool en_small_k, bool filter_size_w,
                                  bool filter_size_h, bool f_matrix_ctrl, uint64_t ext_config, uint64_t filter_config)
      : channelSize(channel_size),
        enTranspose(en_transpose),
        enSmallK(en_small_k),
        filterSizeW(filter_size_w),
        filterSizeH(filter_size_h),
        fMatrixCtrl(f_matrix_ctrl),
        extConfig(ext_config),
        filterConfig(filter_config) {}

  int64_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  uint64_t extConfig = 0;
  uint64_t filterConfig = 0x10101010101;
};

struct IsResetLoad3dConfig {
  constexpr IsResetLoad3dConfig(bool sets_map, bool sets_padding)
      : isSetFMatrix(sets_map), isSetPadding(sets_padding) {}

  /// Templates take it as this number, since g++ 12 crashes on a reference to a function's own constant.
  constexpr operator unsigned() const { return (isSetFMatrix ? 1U : 0U) | (isSetPadding ? 2U : 0U); }

  bool isSetFMatrix;
  bool isSetPadding;
};

inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};
inline constexpr int32_t PAD_SIZE = 4;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

template <class T, template <class> class Source>
void LoadData(const LocalTensor<T>& dst, const Source<T>& src, const LoadData2DParams& params) {
  tk::IssueToCube(tk::FractalLoad{"LoadData", tk::FractalLoad::kLine, tk::At(dst), tk::At(src), params.startIndex,
                                  params.repeatTimes, params.srcStride, params.dstGap, params.ifTranspose,
                                  params.addrMode != 0});
}

template <class T, template <class> class Source>
void LoadData(const LocalTensor<T>& dst, const Source<T>& src, const LoadData2DParamsV2& params) {
  tk::IssueToCube(tk::FractalLoad{"LoadData", tk::FractalLoad::kRectangle, tk::At(dst), tk::At(src),
                                  params.mStartPosition, params.mStep, params.srcStride, params.dstStride,
                                  params.ifTranspose, false, params.kStartPosition, params.kStep});
}

template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params) {
  tk::IssueToCube(tk::FractalLoad{"LoadDataWithTranspose", tk::FractalLoad::kSquares, tk::At(dst), tk::At(src),
                                  params.startIndex, params.repeatTimes, params.srcStride, params.dstGap, true,
                                  params.addrMode != 0, 0, 1, params.dstFracGap});
}

inline void SetFmatrix(tk::Whole height, tk::Whole width, const uint8_t* padding, FmatrixMode mode) {
  tk::CubeSettings& settings = tk::SettingsOfCube();
  (mode == FmatrixMode::FMATRIX_LEFT ? settings.left_map : settings.right_map) = {
      height, width, {padding[0], padding[1], padding[2], padding[3]}};
}

template <class T>
void SetLoadDataPaddingValue(T value) {
  tk::SettingsOfCube().padding = tk::ScalarOf<T>(value);
}

inline void SetLoadDataBoundary(uint32_t bytes) { tk::SettingsOfCube().boundary = bytes; }

inline void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
  tk::CubeSettings& settings = tk::SettingsOfCube();
  settings.repeat_stride = params.repeatStride;
  settings.repeats = params.repeatTime;
  settings.repeats_along_depth = params.repeatMode != 0;
  settings.target_stride = params.dstStride;
}

template <class T, unsigned kConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T, bool kHasStride = false>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) {
  if ((kConfig & 1U) != 0) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
  if ((kConfig & 2U) != 0) SetLoadDataPaddingValue(params.padValue);
  tk::IssueToCube(
      tk::Unfolding{kHasStride ? "LoadDataWithStride" : "LoadData",
                    tk::At(dst),
                    tk::At(src),
                    params.channelSize,
                    {params.filterH + (params.filterSizeH ? 256 : 0), params.strideH, params.dilationFilterH},
                    {params.filterW + (params.filterSizeW ? 256 : 0), params.strideW, params.dilationFilterW},
                    params.mStartPt,
                    params.mExtension,
                    params.kStartPt,
                    params.kExtension,
                    params.enTranspose,
                    params.fMatrixCtrl,
                    kHasStride});
}

template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params) {
  const auto extent = [&](unsigned position) { return static_cast<uint16_t>(params.extConfig >> (16 * position)); };
  const auto filter = [&](unsigned position) { return static_cast<uint8_t>(params.filterConfig >> (8 * position)); };
  tk::IssueToCube(tk::Unfolding{"LoadData",
                                tk::At(dst),
                                tk::At(src),
                                params.channelSize,
                                {filter(3) + (params.filterSizeH ? 256 : 0), filter(1), filter(5)},
                                {filter(2) + (params.filterSizeW ? 256 : 0), filter(0), filter(4)},
                                extent(3),
                                extent(1),
                                extent(2),
                                extent(0),
                                params.enTranspose,
                                params.fMatrixCtrl,
                                false});
}

#if __NPU_ARCH__ == 3510
template <class T, class U = T>
void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& scales,
              const LoadData2DParamsV2& params, const LoadData2DMxParams& of_scales) {
  LoadData(dst.template ReinterpretCast<T>(), src, params);
  tk::Issue(tk::CompanionLoad{tk::At(dst), tk::At(scales), of_scales.xStartPosition, of_scales.yStartPosition,
                              of_scales.xStep, of_scales.yStep, of_scales.srcStride, of_scales.dstStride});
}

template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParamsV2& params) {
  tk::IssueToCube(tk::FractalLoad{"LoadDataWithTranspose", tk::FractalLoad::kSpreadSquares, tk::At(dst), tk::At(src),
                                  params.startIndex, params.repeatTimes, params.srcStride, params.dstGap, true,
                                  params.addrMode != 0, 0, 1, params.dstFracGap, params.srcFracGap});
}

inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params) { SetLoadDataRepeat(params); }

template <class T, unsigned kConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) {
  LoadData<T, kConfig, U, true>(dst, src, params);
}
#else
template <class T = int8_t, class U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& indices,
                        const LoadData2DParams& params) {
  LoadData(dst, src, LoadData2DParams(params.startIndex, params.repeatTimes, 1, 0, 0, false, 0));
  tk::Issue(tk::CompanionLoad{tk::At(dst), tk::At(indices), 0, params.startIndex, 1, params.repeatTimes, 0, 0});
}
#endif

}  // namespace AscendC

#endif
