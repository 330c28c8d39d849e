// An operator that is right and slow: z = x + y on eight cores, in small tiles with one buffer.

#include "../op_kernel/plain_add_tiling.h"
#include "register/op_def_registry.h"
#include "util/math_util.h"

namespace {

constexpr int64_t kCores = 8;
constexpr int64_t kTileLength = 256;

ge::graphStatus TilePlainAdd(gert::TilingContext* context) {
  auto* tiling = context->GetTilingData<PlainAddTiling>();
  tiling->elements = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  tiling->elementsOfCore = Ops::Base::CeilAlign(Ops::Base::CeilDiv(tiling->elements, kCores), kTileLength);
  tiling->tileLength = kTileLength;
  context->SetBlockDim(kCores);
  return tiling->elements == context->GetInputShape(1)->GetStorageShape().GetShapeSize() ? ge::GRAPH_SUCCESS
                                                                                         : ge::GRAPH_FAILED;
}

ge::graphStatus InferPlainAdd(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class PlainAdd : public OpDef {
 public:
  explicit PlainAdd(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
    Input("y").Follow("x");
    Output("z").Follow("x");
    SetInferShape(InferPlainAdd);
    AICore().SetTiling(TilePlainAdd).AddConfig("ascend910b");
  }
};

OP_ADD(PlainAdd);

}  // namespace ops
