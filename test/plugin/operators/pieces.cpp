// An operator that leaves things open: which struct its data is, and the shapes of its outputs.

#include <string>

#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Piece)
TILING_DATA_FIELD_DEF(uint64_t, depth)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(Whole)
TILING_DATA_FIELD_DEF_STRUCT(Piece, piece)
TILING_DATA_FIELD_DEF(uint64_t, rows)
END_TILING_DATA_DEF

REGISTER_TILING_DATA_CLASS(Pieces_1, Whole)

struct Plain {
  uint64_t depth;
  uint64_t columns;
};

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  const std::string how = context->GetAttrs()->GetStr(0);
  gert::TilingData& raw = *context->GetRawTilingData();
  auto* words = static_cast<uint64_t*>(raw.GetData());
  Whole whole;
  whole.set_rows(4);
  whole.piece.set_depth(3);
  Plain local{0, 5};
  if (how == "whole" || how == "table") whole.SaveToBuffer(words, 16);
  if (how == "plain") context->GetTilingData<Plain>()->columns = 5;
  if (how != "table") whole.piece.SaveToBuffer(how == "copied" ? &local.depth : words, 8);
  if (how == "two" || how == "registered") whole.piece.SaveToBuffer(words + 1, 8);
  if (how == "copied") raw.Append(local);
  raw.SetDataSize(16);
  if (how == "table") raw.Append(uint64_t{9});
  context->SetTilingKey(how == "registered" ? 1 : 0);
  return context->SetBlockDim(context->GetOutputShape(0)->GetStorageShape().GetShapeSize());
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  const std::string how = context->GetAttrs()->GetStr(0);
  if (how == "fetched") context->GetOutputShape(0);
  if (how == "no_dims") context->GetOutputShape(0)->SetDimNum(0);
  if (how == "assigned") *context->GetOutputShape(0) = gert::Shape();
  return ge::GRAPH_SUCCESS;
}

class Pieces : public ops::OpDef {
 public:
  explicit Pieces(const char* name) : OpDef(name) {
    Input("x");
    Output("y");
    Attr("how").AttrType(ops::OPTIONAL).String("");
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

class Typed : public ops::OpDef {
 public:
  explicit Typed(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_INT8});
    Input("index").DataType({ge::DT_INT32, ge::DT_INT32, ge::DT_INT64});
    Input("mask").ParamType(ops::OPTIONAL).DataTypeList({ge::DT_BOOL, ge::DT_INT8});
    Input("bias").ParamType(ops::OPTIONAL).Follow("x");
    Output("y").Follow("x");
    Attr("how").String();
    Attr("axis").Int();
    ops::OpAICoreConfig config;
    config.Input("x").DataType({ge::DT_BF16, ge::DT_BF16, ge::DT_BF16});
    config.Input("mask").ParamType(ops::REQUIRED);
    config.Input("bias").ParamType(ops::REQUIRED);
    AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend950", config);
  }
};

OP_ADD(Pieces);
OP_ADD(Typed);

}  // namespace
}  // namespace optiling
