#ifndef TILECALC_KERNEL_SLICED_COPIES_H_
#define TILECALC_KERNEL_SLICED_COPIES_H_

// Copies between global memory and UB that take slices, or change the format NZ to ND.

#include "tensors.h"

namespace AscendC {

struct SliceInfo {
  SliceInfo() = default;
  SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t blocks, uint32_t extent = 0)
      : startIndex(first), endIndex(last), stride(gap), burstLen(blocks), shapeValue(extent) {}

  uint32_t startIndex = 0;
  uint32_t endIndex = ONE_BLK_SIZE - 1;
  uint32_t stride = 0;
  uint32_t burstLen = ONE_BLK_SIZE;
  uint32_t shapeValue = 0;
};

struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t source_matrix, uint16_t source_strip,
                  uint16_t target_row, uint16_t target_matrix)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(source_matrix),
        srcNStride(source_strip),
        dstDStride(target_row),
        dstNdMatrixStride(target_matrix) {}

  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;
  uint16_t srcNStride = 0;
  uint16_t dstDStride = 0;
  uint16_t dstNdMatrixStride = 1;
};

}  // namespace AscendC

namespace tilecalc_kernel {

/// If the slices give no extents, the tensor's `ShapeInfo` does, also from the innermost axis on.
template <class Tensor>
void TakeSlices(const Tensor& tensor, const AscendC::SliceInfo* given, uint32_t rank,
                Slice (&slices)[AscendC::K_MAX_DIM]) {
  for (uint32_t axis = 0; axis < rank && axis < AscendC::K_MAX_DIM; ++axis) {
    const AscendC::SliceInfo& slice = given[axis];
    const uint32_t extent = given->shapeValue != 0 ? slice.shapeValue : tensor.GetShapeInfo().shape[axis];
    slices[axis] = {slice.startIndex, slice.endIndex, slice.stride, slice.burstLen, extent};
  }
}

}  // namespace tilecalc_kernel

#define TILECALC_SLICED_COPY(Target, Source, way)                                                                     \
  template <class T>                                                                                                  \
  void DataCopy(const Target<T>& dst, const Source<T>& src, const SliceInfo* dst_slices, const SliceInfo* src_slices, \
                uint32_t rank = 1) {                                                                                  \
    tk::Slice to[K_MAX_DIM];                                                                                          \
    tk::Slice from[K_MAX_DIM];                                                                                        \
    tk::TakeSlices(dst, dst_slices, rank, to);                                                                        \
    tk::TakeSlices(src, src_slices, rank, from);                                                                      \
    tk::Issue(tk::SlicedCopy{tk::Copy::way, tk::At(dst), tk::At(src), to, from, rank});                               \
  }

namespace AscendC {

TILECALC_SLICED_COPY(LocalTensor, GlobalTensor, kIn)
TILECALC_SLICED_COPY(GlobalTensor, LocalTensor, kOut)

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params) {
  constexpr int64_t kStrip = BLOCK_CUBE;
  tk::Issue(tk::StripCopy{tk::At(dst), tk::At(src), params.ndNum, params.nValue, params.dValue,
                          params.dstNdMatrixStride, params.dstDStride, params.srcNdMatrixStride * kStrip * kStrip,
                          params.srcNStride * kStrip});
}

}  // namespace AscendC

#endif
