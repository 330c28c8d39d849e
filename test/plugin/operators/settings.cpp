// An operator that shows how it was called, and that can reach code which is not published.

#include <cstring>
#include <string>

#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"

namespace {

struct Info {
  char text[64];
};

struct Seen {
  int64_t firstOfY;
  int64_t typeOfY;
  int64_t firstOfX;
  int64_t scale;
  int64_t infoLength;
  int32_t deterministic;
  bool hasGamma;
};

void Unpublished() noexcept { tilecalc_host::ReachClosedSource("Bank::Query(int)"); }

ge::graphStatus Tile(gert::TilingContext* context) {
  static bool is_half_done = false;
  const int64_t first = context->GetInputShape(0)->GetStorageShape().GetDim(0);
  if (is_half_done) return ge::GRAPH_FAILED;
  is_half_done = true;
  if (first == 13) Unpublished();
  try {
    if (first == 14) tilecalc_host::ReachClosedSource("Swallowed()");
  } catch (...) {
    context->SetTilingKey(1);
  }
  is_half_done = false;
  const int64_t* scale = context->GetAttrs()->GetInt(0);
  const auto* info = context->GetCompileInfo<Info>();
  *context->GetTilingData<Seen>() = {context->GetOutputShape(0)->GetStorageShape().GetDim(0),
                                     context->GetOutputDesc(0)->GetDataType(),
                                     first,
                                     scale != nullptr ? *scale : -1,
                                     static_cast<int64_t>(std::strlen(info->text)),
                                     context->GetDeterministic(),
                                     context->GetRequiredInputShape(1) != nullptr};
  return context->SetBlockDim(1);
}

ge::graphStatus Parse(gert::TilingParseContext* context) {
  std::string(context->GetCompiledJson()).copy(context->GetCompiledInfo<Info>()->text, sizeof(Info::text) - 1);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = {77};
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferType(gert::InferDataTypeContext* context) { return context->SetOutputDataType(0, ge::DT_FLOAT); }

class Called : public ops::OpDef {
 public:
  explicit Called(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Input("gamma").DataType({ge::DT_FLOAT});
    Output("y").DataType({ge::DT_FLOAT});
    Attr("scale").Int();
    SetInferShape(InferShape).SetInferDataType(InferType);
    AICore().AddConfig("ascend910b");
  }
};

// Its attribute has the name of a setting.
class Shadow : public Called {
 public:
  explicit Shadow(const char* name) : Called(name) { Attr("deterministic").AttrType(ops::OPTIONAL).Int(0); }
};

}  // namespace

OP_ADD(Called);
OP_ADD(Shadow);
IMPL_OP_OPTILING(Called).Tiling(Tile).TilingParse<Info>(Parse);
IMPL_OP_OPTILING(Shadow).Tiling(Tile).TilingParse<Info>(Parse);
