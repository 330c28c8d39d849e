#include "log/log.h"
#include "register/op_impl_registry.h"

namespace ops {
namespace {

ge::graphStatus InferRowSum(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  OP_CHECK_IF(x.IsScalar(), OP_LOGE(context, "x is a scalar, which has no rows"), return ge::GRAPH_FAILED);
  gert::Shape& y = *context->GetOutputShape(0);
  y = x;
  y.SetDimNum(x.GetDimNum() - 1);
  if (*context->GetAttrs()->GetBool(0)) y.AppendDim(1);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP_INFERSHAPE(RowSum).InferShape(InferRowSum);

}  // namespace ops
