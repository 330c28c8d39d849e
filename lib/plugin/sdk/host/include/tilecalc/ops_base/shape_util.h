#ifndef TILECALC_OPS_BASE_SHAPE_UTIL_H_
#define TILECALC_OPS_BASE_SHAPE_UTIL_H_

#include "tilecalc/core.h"

namespace Ops::Base {

inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }
inline void SetUnknownRank(gert::Shape& shape) { shape = gert::Shape{ge::UNKNOWN_DIM_NUM}; }

inline bool IsUnknownShape(const gert::Shape& shape) {
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (shape.GetDim(axis) == ge::UNKNOWN_DIM) return true;
  }
  return false;
}

inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetScalar();
  for (int64_t axis = 0; axis < rank; ++axis) shape.AppendDim(ge::UNKNOWN_DIM);
}

}  // namespace Ops::Base

#endif
