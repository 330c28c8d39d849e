#ifndef TILECALC_KERNEL_CUBE_COPIES_H_
#define TILECALC_KERNEL_CUBE_COPIES_H_

// Copies into the cube's memories. `DataCopy` by a count or by blocks is the same call as for UB.

#include "copies.h"

namespace tilecalc_kernel {

/// The builder looks for this function among an object's symbols, to learn that a kernel uses the cube unit.
template <class Instruction>
TILECALC_UNWATCHED int64_t IssueToCube(const Instruction& instruction) {
  return Issue(instruction);
}

inline CubeSettings& SettingsOfCube() { return *ValueOf<CubeSettings*>(Issue(SettingsQuery{})); }

}  // namespace tilecalc_kernel

namespace AscendC {

struct Nd2NzParams {
  Nd2NzParams() = default;
  constexpr Nd2NzParams(tk::Whole nd_num, tk::Whole n_value, tk::Whole d_value, tk::Whole src_nd_matrix_stride,
                        tk::Whole src_dvalue, tk::Whole dst_nz_c0_stride, tk::Whole dst_nz_nstride,
                        tk::Whole dst_nz_matrix_stride)
      : ndNum(nd_num),
        nValue(n_value),
        dValue(d_value),
        srcNdMatrixStride(src_nd_matrix_stride),
        srcDValue(src_dvalue),
        dstNzC0Stride(dst_nz_c0_stride),
        dstNzNStride(dst_nz_nstride),
        dstNzMatrixStride(dst_nz_matrix_stride) {}

  int64_t ndNum = 0;
  int64_t nValue = 0;
  int64_t dValue = 0;
  int64_t srcNdMatrixStride = 0;
  int64_t srcDValue = 0;
  int64_t dstNzC0Stride = 0;
  int64_t dstNzNStride = 0;
  int64_t dstNzMatrixStride = 0;
};

struct Dn2NzParams {
  Dn2NzParams() = default;
  constexpr Dn2NzParams(tk::Whole dn_num, tk::Whole n_value, tk::Whole d_value, tk::Whole src_dn_matrix_stride,
                        tk::Whole src_dvalue, tk::Whole dst_nz_c0_stride, tk::Whole dst_nz_nstride,
                        tk::Whole dst_nz_matrix_stride)
      : dnNum(dn_num),
        nValue(n_value),
        dValue(d_value),
        srcDnMatrixStride(src_dn_matrix_stride),
        srcDValue(src_dvalue),
        dstNzC0Stride(dst_nz_c0_stride),
        dstNzNStride(dst_nz_nstride),
        dstNzMatrixStride(dst_nz_matrix_stride) {}

  int64_t dnNum = 0;
  int64_t nValue = 0;
  int64_t dValue = 0;
  int64_t srcDnMatrixStride = 0;
  int64_t srcDValue = 0;
  int64_t dstNzC0Stride = 0;
  int64_t dstNzNStride = 0;
  int64_t dstNzMatrixStride = 0;
};

template <class T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  constexpr InitConstValueParams(tk::Whole repeat_times, tk::Whole block_num, tk::Whole dst_gap, T init_value)
      : repeatTimes(repeat_times), blockNum(block_num), dstGap(dst_gap), initValue(init_value) {}
  constexpr InitConstValueParams(tk::Whole repeat_times, T init_value)
      : repeatTimes(repeat_times), initValue(init_value) {}

  int64_t repeatTimes = 0;
  int64_t blockNum = 0;
  int64_t dstGap = 0;
  T initValue{};
};

template <class T, bool kHasSmallFractals = false, template <class> class Source>
void DataCopy(const LocalTensor<T>& dst, const Source<T>& src, const Nd2NzParams& params) {
  if (kHasSmallFractals) tk::Refuse("DataCopy with enableSmallC0");
  tk::Issue(tk::FractalCopy{tk::At(dst), tk::At(src), false, params.ndNum, params.nValue, params.dValue,
                            params.srcNdMatrixStride, params.srcDValue, params.dstNzC0Stride, params.dstNzNStride,
                            params.dstNzMatrixStride});
}

#if __NPU_ARCH__ == 3510
template <class T, bool kHasSmallFractals = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Dn2NzParams& params) {
  if (kHasSmallFractals) tk::Refuse("DataCopy with enableSmallC0");
  tk::Issue(tk::FractalCopy{tk::At(dst), tk::At(src), true, params.dnNum, params.nValue, params.dValue,
                            params.srcDnMatrixStride, params.srcDValue, params.dstNzC0Stride, params.dstNzNStride,
                            params.dstNzMatrixStride});
}

template <class T, uint8_t kSubBlock = 0, class Size>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Size& size) {
  if (kSubBlock != 0) tk::Refuse("DataCopyL1ToUB to the second vector core");
  DataCopy(dst, src, size);
}
#endif

/// The bias table takes float32, and the copy widens.
template <class T, std::enable_if_t<sizeof(T) == 2, int> = 0>
void DataCopy(const LocalTensor<float>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  tk::Issue(tk::CopyOf("DataCopy", tk::Copy::kWithin, tk::Copy::kBlocks, tk::At(dst), tk::At(src), params));
}

template <class T, class U = T>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
  tk::Issue(tk::LocalFill{"Fill", tk::At(dst), params.repeatTimes, params.blockNum, params.dstGap,
                          tk::ScalarOf<U>(params.initValue)});
}

template <class T, class U = T>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
  Fill(dst, params);
}

}  // namespace AscendC

#endif
