#ifndef TILECALC_OPS_BASE_INFERSHAPE_REDUCE_UTIL_H_
#define TILECALC_OPS_BASE_INFERSHAPE_REDUCE_UTIL_H_

#include "tilecalc/core.h"

namespace tilecalc_host {

ge::graphStatus ReduceShape(const gert::Shape* input, const std::vector<int64_t>& axes, bool keeps_axes,
                            gert::Shape* output);

}  // namespace tilecalc_host

// In these functions, a negative axis counts from the end.
namespace Ops::Base {
inline namespace stand_in {  // so that a tree of --with can define these too

template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* input, const T* axes, int32_t count, gert::Shape* output) {
  return tilecalc_host::ReduceShape(input, {axes, axes + count}, true, output);
}

template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* input, const T* axes, int32_t count, gert::Shape* output) {
  return tilecalc_host::ReduceShape(input, {axes, axes + count}, false, output);
}

/// Reduces the shape of input 0 over the axes in input 1. Attribute 0 is `keep_dims`.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

}  // namespace stand_in
}  // namespace Ops::Base

#endif
