// An operator whose tiling shows each thing that a unit test can hand it.

#include "scale.h"

#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus Parse(gert::TilingParseContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubSize = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubSize);
  *context->GetCompiledInfo<ScaleCompileInfo>() = {static_cast<int32_t>(platform.GetCoreNumAiv()),
                                                   static_cast<int32_t>(ubSize)};
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Tensor& x = *context->GetInputTensor(0);
  const float* factor = context->GetAttrs()->GetFloat(0);
  if (x.GetDataType() != ge::DT_FLOAT || factor == nullptr) return ge::GRAPH_FAILED;
  const gert::Tensor* axis = context->GetOptionalInputTensor(2);
  const ScaleCompileInfo& info = *context->GetCompileInfo<ScaleCompileInfo>();
  *context->GetTilingData<ScaleTilingData>() = {x.GetShapeSize(),
                                                static_cast<int32_t>(x.GetOriginShape().GetDimNum()),
                                                info.ubSize,
                                                *factor,
                                                static_cast<int16_t>(axis != nullptr ? *axis->GetData<int32_t>() : 0),
                                                static_cast<uint8_t>(context->GetOptionalInputTensor(1) != nullptr),
                                                static_cast<uint8_t>(x.GetOriginFormat())};
  context->SetTilingKey(x.GetShapeSize() > 100 ? 11 : 10);
  context->SetBlockDim(info.cores);
  *context->GetWorkspaceSizes(1) =
      512 + (context->InputIsView(0) ? context->GetInputStride(0)->GetStride(0) + context->GetInputOffset(0) : 0);
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Scale).Tiling(Tile).TilingParse<ScaleCompileInfo>(Parse);

}  // namespace

namespace ops {

class Scale : public OpDef {
 public:
  explicit Scale(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("axis").ParamType(OPTIONAL).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("factor").AttrType(OPTIONAL).Float(1);
    AICore().AddConfig("ascend910b").AddConfig("ascend950");
  }
};

OP_ADD(Scale);

}  // namespace ops
