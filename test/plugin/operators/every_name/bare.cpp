// What the core header must leave to the sources.

#include "register/op_def_registry.h"

#if defined(OP_LOGE) || defined(OP_CHECK_IF) || defined(GET_TPL_TILING_KEY) || defined(OP_TILING_CHECK) || \
    defined(REGISTER_TILING_TEMPLATE) || defined(UINT_MAX)
#error "the core header defines a macro that sources define themselves"
#endif

using namespace AscendC;

namespace Ops::Base {
enum Own { CeilDiv, TilingBaseClass };
}  // namespace Ops::Base
