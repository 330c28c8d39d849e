#ifndef TILECALC_OPS_BASE_INFERSHAPE_ELEWISE_UTIL_H_
#define TILECALC_OPS_BASE_INFERSHAPE_ELEWISE_UTIL_H_

#include "tilecalc/core.h"

namespace Ops::Base {

/// Gives output 0 the shape of input 0.
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);

}  // namespace Ops::Base

#endif
