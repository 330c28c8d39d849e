// An operator that scales each row to length 1, with a bug planted at a boundary for `tilecalc sweep` to find.

#include "log/log.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(RowNormTilingData)
TILING_DATA_FIELD_DEF(uint64_t, columns);
TILING_DATA_FIELD_DEF(uint64_t, rowsOfTile);
TILING_DATA_FIELD_DEF(uint64_t, tiles);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(RowNorm, RowNormTilingData)

namespace {

constexpr uint64_t kBuffers = 4;
constexpr uint64_t kRowAlignment = 512;

ge::graphStatus TileRowNorm(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  OP_CHECK_IF(x.GetDimNum() != 2 || x.GetShapeSize() <= 0, OP_LOGE(context, "x must be a matrix with elements"),
              return ge::GRAPH_FAILED);
  const uint64_t rows = x.GetDim(0);
  const uint64_t columns = x.GetDim(1);
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);

  // The bug: this tests the row's own bytes, and the tile is made of padded rows.
  OP_CHECK_IF(columns > ubBytes / kBuffers / sizeof(float), OP_LOGE(context, "a row of %lu does not fit UB", columns),
              return ge::GRAPH_FAILED);
  const uint64_t paddedBytes = ((columns * sizeof(float)) + kRowAlignment - 1) / kRowAlignment * kRowAlignment;
  const uint64_t rowsOfTile = ubBytes / kBuffers / paddedBytes;
  const uint64_t tiles = (rows + rowsOfTile - 1) / rowsOfTile;

  RowNormTilingData tiling;
  tiling.set_columns(columns);
  tiling.set_rowsOfTile(rowsOfTile);
  tiling.set_tiles(tiles);
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetBlockDim(std::min<uint64_t>(tiles, platform.GetCoreNumAiv()));
  return ge::GRAPH_SUCCESS;
}

}  // namespace
}  // namespace optiling

namespace ops {

class RowNorm : public OpDef {
 public:
  explicit RowNorm(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    SetInferShape([](gert::InferShapeContext* context) {
      *context->GetOutputShape(0) = *context->GetInputShape(0);
      return ge::GRAPH_SUCCESS;
    });
    AICore().SetTiling(optiling::TileRowNorm).AddConfig("ascend910b");
  }
};

OP_ADD(RowNorm);

}  // namespace ops
