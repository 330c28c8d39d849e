// An operator with a right kernel: y = scale * x + shift.

#include "../op_kernel/affine_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace {

constexpr int64_t kLeastOfCore = 2048;  // fewer elements are not worth a core
constexpr int64_t kBuffers = 4;         // x and y are double-buffered

ge::graphStatus TileAffine(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
  const int64_t elementBytes = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  const int64_t cores = platform.GetCoreNumAiv();

  auto* tiling = context->GetTilingData<AffineTiling>();
  tiling->elements = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  tiling->elementsOfCore = std::max(kLeastOfCore, Ops::Base::CeilDiv(tiling->elements, cores));
  tiling->elementsOfTile = static_cast<int64_t>(ubBytes) / kBuffers / 32 * 32 / elementBytes;
  tiling->scale = *context->GetAttrs()->GetFloat(0);
  tiling->shift = *context->GetAttrs()->GetFloat(1);
  context->SetBlockDim(std::max<int64_t>(Ops::Base::CeilDiv(tiling->elements, tiling->elementsOfCore), 1));
  return tiling->elementsOfTile > 0 ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus InferAffine(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class Affine : public OpDef {
 public:
  explicit Affine(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Output("y").Follow("x");
    Attr("scale").AttrType(OPTIONAL).Float(2.0F);
    Attr("shift").AttrType(OPTIONAL).Float(1.0F);
    SetInferShape(InferAffine);
    AICore().SetTiling(TileAffine).AddConfig("ascend910b");
  }
};

OP_ADD(Affine);

}  // namespace ops
