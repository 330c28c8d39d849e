#include "../op_kernel/row_sum_tiling_data.h"
#include "../op_kernel/row_sum_tiling_key.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {
namespace {

constexpr int64_t kBlockBytes = 32;
constexpr int64_t kTileBytesOfElement = 12;  // two input buffers and one of sums, as float32

struct RowSumCompileInfo {
  int64_t cores;
  int64_t tileElements;
  size_t systemWorkspace;
};

Cut CutBy(int64_t extent, int64_t size) {
  const int64_t count = Ops::Base::CeilDiv(extent, size);
  return {std::min(size, extent), count, extent - ((count - 1) * size)};
}

ge::graphStatus ParseRowSum(gert::TilingParseContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
  auto* info = context->GetCompiledInfo<RowSumCompileInfo>();
  info->cores = platform.GetCoreNumAiv();
  info->tileElements = Ops::Base::FloorAlign(static_cast<int64_t>(ubBytes / kTileBytesOfElement), kBlockBytes);
  info->systemWorkspace = platform.GetLibApiWorkSpaceSize();
  OP_CHECK_IF(info->cores == 0 || info->tileElements == 0, OP_LOGE(context, "the platform has no room"),
              return ge::GRAPH_FAILED);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TileRowSum(gert::TilingContext* context) {
  const auto* info = context->GetCompileInfo<RowSumCompileInfo>();
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  OP_CHECK_IF(x.GetShapeSize() <= 0, OP_LOGE(context, "x has shape %s", Ops::Base::ToString(x).c_str()),
              return ge::GRAPH_FAILED);
  auto* tiling = context->GetTilingData<RowSumTilingData>();
  OP_CHECK_NULL_WITH_CONTEXT(context, tiling);
  tiling->columns = x.GetDim(x.GetDimNum() - 1);
  tiling->rows = x.GetShapeSize() / tiling->columns;

  // A few long rows would leave most cores idle, so each core then sums a part of every row.
  const bool sharesRows = tiling->rows < info->cores / 4 && tiling->columns > 2 * info->tileElements;
  OP_LOGI(context, "%ld rows for %ld cores, so they are %s", tiling->rows, info->cores,
          sharesRows ? "shared" : "dealt out");
  if (sharesRows) {
    tiling->cores =
        CutBy(tiling->columns, std::max(info->tileElements, Ops::Base::CeilDiv(tiling->columns, info->cores)));
  } else {
    tiling->cores = CutBy(tiling->rows, Ops::Base::CeilDiv(tiling->rows, info->cores));
  }
  tiling->tiles = CutBy(sharesRows ? tiling->cores.size : tiling->columns, info->tileElements);

  const int ownRowsMode = tiling->tiles.count == 1 ? ROW_SUM_ONE_TILE : ROW_SUM_MANY_TILES;
  const int64_t blockElements = kBlockBytes / ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  const bool isAligned = tiling->columns % blockElements == 0;
  context->SetTilingKey(GET_TPL_TILING_KEY(sharesRows ? ROW_SUM_SHARED_ROWS : ownRowsMode, isAligned));
  context->SetBlockDim(tiling->cores.count);
  context->GetWorkspaceSizes(1)[0] =
      sharesRows ? info->systemWorkspace + (tiling->rows * tiling->cores.count * sizeof(float)) : 0;
  return ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP_OPTILING(RowSum).Tiling(TileRowSum).TilingParse<RowSumCompileInfo>(ParseRowSum);

}  // namespace optiling
