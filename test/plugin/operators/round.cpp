// Round's big_small_core tiling, written as a CANN host source. It shares nothing with the built-in one.

#include "log/log.h"
#include "op_host/infershape_elewise_util.h"
#include "register/op_def_registry.h"
#include "util/math_util.h"
#include "util/platform_util.h"

namespace {

struct RoundTilingData {
  uint64_t smallCoreDataNum;
  uint64_t bigCoreDataNum;
  uint64_t finalBigTileNum;
  uint64_t finalSmallTileNum;
  uint64_t tileDataNum;
  uint64_t smallTailDataNum;
  uint64_t bigTailDataNum;
  uint64_t tailBlockNum;
  int64_t decimals;
};

uint64_t PartsOfUb(ge::DataType type, int64_t decimals) {
  if (type == ge::DT_INT32) return 4;
  if (type == ge::DT_FLOAT) return decimals == 0 ? 5 : 6;
  return decimals == 0 ? 8 : 10;
}

int64_t ScaleFactor(int64_t decimals) {
  if (decimals < 0) return 0;
  if (decimals > 18) return std::numeric_limits<int64_t>::min();
  return static_cast<int64_t>(static_cast<float>(std::pow(10.0, static_cast<double>(decimals))));
}

ge::graphStatus TileRound(gert::TilingContext* context) {
  using Ops::Base::CeilDiv;
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  const int64_t decimals = *context->GetAttrs()->GetInt(0);
  const uint64_t elements = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const uint64_t blockBytes = Ops::Base::GetUbBlockSize(context);
  const uint64_t block = blockBytes / ge::GetSizeByDataType(type);
  const uint64_t tile = block * (ubBytes / (blockBytes * PartsOfUb(type, decimals)));
  OP_CHECK_IF(elements == 0 || tile == 0 || platform.GetCoreNum() == 0,
              OP_LOGE(context, "there is nothing to tile, or no room"), return ge::GRAPH_FAILED);

  const uint64_t blocks = CeilDiv(elements, block);
  const uint64_t cores = elements <= tile ? 1 : std::min<uint64_t>(platform.GetCoreNum(), blocks);
  const auto lastTile = [&](uint64_t count) { return count - ((CeilDiv(count, tile) - 1) * tile); };
  auto* tiling = context->GetTilingData<RoundTilingData>();
  tiling->tileDataNum = tile;
  tiling->tailBlockNum = blocks % cores;
  tiling->smallCoreDataNum = block * (blocks / cores);
  tiling->finalSmallTileNum = CeilDiv(tiling->smallCoreDataNum, tile);
  tiling->smallTailDataNum = lastTile(tiling->smallCoreDataNum);
  if (tiling->tailBlockNum != 0) {
    tiling->bigCoreDataNum = tiling->smallCoreDataNum + block;
    tiling->finalBigTileNum = CeilDiv(tiling->bigCoreDataNum, tile);
    tiling->bigTailDataNum = lastTile(tiling->bigCoreDataNum);
  }
  tiling->decimals = ScaleFactor(decimals);
  context->SetBlockDim(cores);
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
  return ge::GRAPH_SUCCESS;
}

class Round : public ops::OpDef {
 public:
  explicit Round(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_INT32});
    Output("y").Follow("x");
    Attr("decimals").AttrType(ops::OPTIONAL).Int(0);
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(Round);
IMPL_OP(Round).InferShape(Ops::Base::InferShape4Elewise).Tiling(TileRound);

}  // namespace
