// A custom operator as msopgen lays one out: y = x + alpha * bias, with the bias along the last axis.

#include "add_bias_tiling.h"
#include "graph/utils/type_utils.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
namespace {

constexpr uint64_t kBlockBytes = 32;
constexpr uint64_t kBuffers = 5;  // x and y are double-buffered, and the bias is not
constexpr uint64_t kWholeRows = 1;
constexpr uint64_t kSplitRows = 2;

uint64_t CeilDiv(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit; }

ge::graphStatus TileAddBias(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  OP_CHECK_IF(x.IsScalar() || x.GetShapeSize() <= 0, OP_LOGE(context, "x needs an axis and an element"),
              return ge::GRAPH_FAILED);
  const int64_t columns = x.GetDim(x.GetDimNum() - 1);
  const int64_t biases = context->GetInputShape(1)->GetStorageShape().GetShapeSize();
  OP_CHECK_IF(biases != columns, OP_LOGE(context, "x has %ld columns, and bias %ld values", columns, biases),
              return ge::GRAPH_FAILED);

  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
  const uint64_t blockElements = kBlockBytes / ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  const uint64_t bufferElements = ubBytes / kBuffers / kBlockBytes * blockElements;
  OP_CHECK_IF(bufferElements == 0 || platform.GetCoreNumAiv() == 0, OP_LOGE(context, "the platform has no room"),
              return ge::GRAPH_FAILED);

  const uint64_t rows = x.GetShapeSize() / columns;
  const uint64_t rowsOfCore = CeilDiv(rows, platform.GetCoreNumAiv());
  const uint64_t paddedColumns = CeilDiv(columns, blockElements) * blockElements;
  const bool rowFits = paddedColumns <= bufferElements;
  OP_LOGD(context, "a row takes %lu elements of a buffer's %lu", paddedColumns, bufferElements);

  AddBiasTilingData tiling;
  tiling.set_rows(rows);
  tiling.set_columns(columns);
  tiling.set_rowsOfCore(rowsOfCore);
  tiling.set_rowsOfTile(rowFits ? std::min(rowsOfCore, bufferElements / paddedColumns) : 1);
  tiling.set_columnsOfTile(rowFits ? paddedColumns : bufferElements);
  tiling.set_alpha(*context->GetAttrs()->GetFloat(0));
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(rowFits ? kWholeRows : kSplitRows);
  context->SetBlockDim(CeilDiv(rows, rowsOfCore));
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

}  // namespace
}  // namespace optiling

namespace ops {
namespace {

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

class AddBias : public OpDef {
 public:
  explicit AddBias(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Input("bias").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Attr("alpha").AttrType(OPTIONAL).Float(1.0F);
    SetInferShape(InferShape);
    AICore().SetTiling(optiling::TileAddBias).AddConfig("ascend910b").AddConfig("ascend310p");
  }
};

OP_ADD(AddBias);

}  // namespace ops
