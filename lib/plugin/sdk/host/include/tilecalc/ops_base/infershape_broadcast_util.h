#ifndef TILECALC_OPS_BASE_INFERSHAPE_BROADCAST_UTIL_H_
#define TILECALC_OPS_BASE_INFERSHAPE_BROADCAST_UTIL_H_

#include "tilecalc/core.h"

// These functions broadcast by NumPy's rule. The output may be one of the inputs.
namespace Ops::Base {
inline namespace stand_in {  // so that a tree of --with can define these too

bool BroadcastShape(const gert::Shape* left, const gert::Shape* right, gert::Shape* output);
bool BroadcastShape(const std::vector<const gert::Shape*>& inputs, gert::Shape* output);

/// These set the shape of output 0 by broadcasting the first two inputs, or the first `count`.
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t count);

}  // namespace stand_in
}  // namespace Ops::Base

#endif
