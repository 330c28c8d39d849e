// An operator as CANN's repositories lay one out: y is the sum of x along its last axis.

#include "register/op_def_registry.h"

namespace ops {

class RowSum : public OpDef {
 public:
  explicit RowSum(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Output("y").Follow("x");
    Attr("keep_dims").AttrType(OPTIONAL).Bool(false);
    AICore().AddConfig("ascend910b").AddConfig("ascend950");
  }
};

OP_ADD(RowSum);

}  // namespace ops
