#ifndef TILECALC_OPS_BASE_INFERSHAPE_ELEWISE_UTIL_H_
#define TILECALC_OPS_BASE_INFERSHAPE_ELEWISE_UTIL_H_

#include "tilecalc/core.h"

namespace Ops::Base {
inline namespace stand_in {  // so that a tree of --with can define these too

/// Gives output 0 the shape of input 0.
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);

}  // namespace stand_in
}  // namespace Ops::Base

#endif
