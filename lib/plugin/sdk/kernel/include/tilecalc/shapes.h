#ifndef TILECALC_KERNEL_SHAPES_H_
#define TILECALC_KERNEL_SHAPES_H_

// Descriptions of a tensor's shape. The engine never sees them.

#include "engine.h"
#include "standard.h"

namespace AscendC {

// CANN's tiling headers declare it too, unless they find this guard.
#ifndef ASCC_ENUM_DATAFORMAT
#define ASCC_ENUM_DATAFORMAT
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };
#endif

inline constexpr int32_t K_MAX_DIM = 8;

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t* extents, uint8_t original_rank, const uint32_t* original_extents,
            DataFormat format)
      : shapeDim(::min(rank, K_MAX_DIM)), originalShapeDim(::min(original_rank, K_MAX_DIM)), dataFormat(format) {
    for (int axis = 0; axis < shapeDim; ++axis) shape[axis] = extents[axis];
    for (int axis = 0; axis < originalShapeDim; ++axis) originalShape[axis] = original_extents[axis];
  }
  ShapeInfo(uint8_t rank, const uint32_t* extents, DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, extents, rank, extents, format) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[K_MAX_DIM] = {};
  uint32_t originalShape[K_MAX_DIM] = {};
  DataFormat dataFormat = DataFormat::ND;
};

inline int GetShapeSize(const ShapeInfo& info) {
  uint32_t size = info.shapeDim > 0 ? 1 : 0;
  for (int axis = 0; axis < info.shapeDim; ++axis) size *= info.shape[axis];
  return static_cast<int>(size);
}

template <class... Extents>
using Shape = std::tuple<Extents...>;

template <class... Strides>
using Stride = std::tuple<Strides...>;

template <class... Indices>
using Coord = std::tuple<Indices...>;

template <class... Indices>
constexpr Coord<Indices...> MakeCoord(const Indices&... indices) {
  return {indices...};
}

template <class... Extents>
constexpr Shape<Extents...> MakeShape(const Extents&... extents) {
  return {extents...};
}

template <class... Strides>
constexpr Stride<Strides...> MakeStride(const Strides&... strides) {
  return {strides...};
}

template <class Extents, class Strides>
class Layout {
 public:
  constexpr Layout(const Extents& extents = {}, const Strides& strides = {}) : extents_(extents), strides_(strides) {}

  constexpr const Extents& GetShape() const { return extents_; }
  constexpr const Strides& GetStride() const { return strides_; }

  /// Returns the offset of the element at a coordinate.
  template <class... Indices>
  constexpr auto operator()(const Coord<Indices...>& place) const {
    return OffsetOf(place, std::index_sequence_for<Indices...>());
  }

 private:
  template <class Place, size_t... kAxes>
  constexpr auto OffsetOf(const Place& place, std::index_sequence<kAxes...> /*axes*/) const {
    return ((std::get<kAxes>(place) * std::get<kAxes>(strides_)) + ...);
  }

  Extents extents_;
  Strides strides_;
};

template <class Extents, class Strides>
constexpr Layout<Extents, Strides> MakeLayout(const Extents& extents, const Strides& strides) {
  return {extents, strides};
}

}  // namespace AscendC

namespace tilecalc_kernel {

/// A tensor's `ShapeInfo`. Kernels make many tensors and describe few, so a new one only clears a flag.
class Described {
 public:
  TILECALC_UNWATCHED Described() {}  // NOLINT(modernize-use-equals-default): that could clear all the bytes

  void SetShapeInfo(const AscendC::ShapeInfo& info) {
    __builtin_memcpy(info_, &info, sizeof info_);
    has_info_ = true;
  }

  AscendC::ShapeInfo GetShapeInfo() const {
    AscendC::ShapeInfo info;
    if (has_info_) __builtin_memcpy(static_cast<void*>(&info), info_, sizeof info_);
    return info;
  }

 private:
  bool has_info_ = false;
  unsigned char info_[sizeof(AscendC::ShapeInfo)];
};

}  // namespace tilecalc_kernel

#endif
