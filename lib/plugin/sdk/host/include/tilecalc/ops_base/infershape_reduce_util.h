#ifndef TILECALC_OPS_BASE_INFERSHAPE_REDUCE_UTIL_H_
#define TILECALC_OPS_BASE_INFERSHAPE_REDUCE_UTIL_H_

#include "tilecalc/core.h"

namespace tilecalc_host {

ge::graphStatus ReduceShape(const gert::Shape* input, const std::vector<int64_t>& axes, bool keeps_axes,
                            gert::Shape* output);

}  // namespace tilecalc_host

// An axis may be negative.
namespace Ops::Base {

template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* input, const T* axes, int32_t count, gert::Shape* output) {
  return tilecalc_host::ReduceShape(input, {axes, axes + count}, true, output);
}

template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* input, const T* axes, int32_t count, gert::Shape* output) {
  return tilecalc_host::ReduceShape(input, {axes, axes + count}, false, output);
}

/// The axes are input 1, and `keep_dims` is attribute 0.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

}  // namespace Ops::Base

#endif
