// An operator with a planted fault: y is x less the mean of its row. The tiling forgets one of the kernel's buffers.

#include "../op_kernel/centre_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus TileCentre(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  OP_CHECK_IF(x.IsScalar() || x.GetShapeSize() <= 0, OP_LOGE(context, "x needs an axis and an element"),
              return ge::GRAPH_FAILED);
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);

  auto* tiling = context->GetTilingData<CentreTiling>();
  tiling->columns = x.GetDim(x.GetDimNum() - 1);
  tiling->rows = x.GetShapeSize() / tiling->columns;
  OP_CHECK_IF(2 * tiling->columns * sizeof(float) > ubBytes, OP_LOGE(context, "a row does not fit in UB twice"),
              return ge::GRAPH_FAILED);
  context->SetBlockDim(std::min<int64_t>(tiling->rows, platform.GetCoreNumAiv()));
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferCentre(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class Centre : public OpDef {
 public:
  explicit Centre(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Output("y").Follow("x");
    SetInferShape(InferCentre);
    AICore().SetTiling(TileCentre).AddConfig("ascend910b");
  }
};

OP_ADD(Centre);

}  // namespace ops
