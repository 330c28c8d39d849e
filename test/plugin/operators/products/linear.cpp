// A product on all the cube cores, as users write it: the tiling is a member of the operator's own struct.

#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(LinearTilingData)
TILING_DATA_FIELD_DEF(uint32_t, mark);
TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, product);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Linear, LinearTilingData)

}  // namespace optiling

namespace {

ge::graphStatus TileLinear(gert::TilingContext* context) {
  using namespace matmul_tiling;
  static_assert(sizeof(half) == 8);
  const auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  const gert::Shape& a = context->GetInputShape(0)->GetStorageShape();
  const gert::Shape& b = context->GetInputShape(1)->GetStorageShape();
  const auto type = static_cast<DataType>(context->GetInputDesc(0)->GetDataType());
  MultiCoreMatmulTiling tiler(platform);
  tiler.SetDim(platform.GetCoreNumAic());
  tiler.SetAType(TPosition::GM, CubeFormat::ND, type);
  tiler.SetBType(TPosition::GM, CubeFormat::ND, type);
  tiler.SetCType(TPosition::GM, CubeFormat::ND, type);
  tiler.SetShape(a[0], b[1], a[1]);
  optiling::LinearTilingData data;
  data.set_mark(7);
  if (tiler.GetTiling(data.product) == -1) return ge::GRAPH_FAILED;
  data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(data.GetDataSize());
  return context->SetBlockDim(data.product.get_usedCoreNum());
}

class Linear : public ops::OpDef {
 public:
  explicit Linear(const char* name) : OpDef(name) {
    Input("a").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
    Input("b").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
    AICore().SetTiling(TileLinear).AddConfig("ascend910b");
  }
};

OP_ADD(Linear);

}  // namespace
