// Operators with the habits of users' own sources.

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>

#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

int64_t ElementsOf(const gert::StorageShape* shape) {
  return shape != nullptr ? shape->GetStorageShape().GetShapeSize() : 0;
}

struct Part {
  int32_t tailRows;
};

struct Numbers {
  uint64_t lastShare;
  uint64_t loops;
  uint32_t spare;
  int64_t rowCount;
  Part parts[2];
  // None of these is a fault.
  uint64_t noLimit;
  uint64_t laneMask;
  uint32_t aligner;
  uint32_t lowest;
  int32_t coreNum;
  int32_t lastAxis;
  int64_t stepSize;
  int64_t drift;
  uint32_t totalLength;
};

struct Chip {
  uint32_t cores;
};

ge::graphStatus FillNumbers(gert::TilingContext* context, const std::string& how, int64_t n) {
  const auto rest = [&](const char* name) { return how == name ? n - 50 : 1; };
  *context->GetTilingData<Numbers>() = {static_cast<uint64_t>(rest("share")),
                                        static_cast<uint64_t>(rest("loops")) / 12,
                                        static_cast<uint32_t>(rest("spare")),
                                        rest("count"),
                                        {{0}, {static_cast<int32_t>(rest("nested"))}},
                                        UINT64_MAX,
                                        ~uint64_t{0} << static_cast<uint64_t>(n % 7) | 1U,
                                        ~31U,
                                        0xFF7FFFFF,
                                        -1,
                                        -2,
                                        *context->GetAttrs()->GetAttrPointer<int64_t>(1),
                                        -n,
                                        static_cast<uint32_t>(n)};
  context->GetWorkspaceSizes(1)[0] = rest("workspace");
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus SetBlocks(gert::TilingContext* context, const std::string& how, uint32_t blocks) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  if (how == "together" || how == "cube_together") context->SetScheduleMode(1);
  if (how == "cube" || how == "cube_together") platform.GetCoreNumAic();
  if (how == "mixed") blocks = platform.CalcTschBlockDim(blocks, platform.GetCoreNumAiv(), platform.GetCoreNumAiv());
  return context->SetBlockDim(blocks);
}

ge::graphStatus Tile(gert::TilingContext* context) {
  static uint64_t calls = 0;
  const std::string how = context->GetAttrs()->GetAttrPointer<char>(0);
  const int64_t n = ElementsOf(context->GetInputShape(0));
  context->SetTilingKey(++calls);
  SetBlocks(context, how, n < 65536 ? n : 1);
  if (how == "flat") context->SetTilingKey(ElementsOf(context->GetInputShape(2)));
  if (how == "declared") context->SetTilingKey(ElementsOf(context->GetOptionalInputShape(2)));
  if (how == "output") context->SetTilingKey(ElementsOf(context->GetOutputShape(0)));
  if (how == "format") context->SetTilingKey(context->GetOutputDesc(0)->GetStorageFormat());
  if (how == "values") context->SetTilingKey(*context->GetOptionalInputTensor(2)->GetData<int32_t>());
  if (how == "checked_values" && context->GetOptionalInputTensor(2)->GetAddr() == nullptr) return ge::GRAPH_FAILED;
  if (how == "info") context->SetBlockDim(context->GetCompileInfo<Chip>()->cores);
  if (how == "optional_info" && context->GetCompileInfo() == nullptr) context->SetBlockDim(2);
  if (how == "printf") std::printf("%d is odd\n", static_cast<int>(n));
  if (how == "cout") std::cout << n << " is odd" << '\n';
  if (how == "cerr") std::cerr << std::string(5000, '.') << '\n' << n << " is odd";
  if (how == "exit") {
    std::fprintf(stderr, "%d is odd\n", static_cast<int>(n));
    std::exit(1);
  }
  if (how == "printf" || how == "cout" || how == "cerr" || how == "silent") return ge::GRAPH_FAILED;
  return FillNumbers(context, how, n);
}

ge::graphStatus Parse(gert::TilingParseContext* context) {
  context->GetCompiledInfo<Chip>()->cores = 3;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus CopyShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

class Habit : public ops::OpDef {
 public:
  explicit Habit(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_NHWC, ge::FORMAT_ND});
    Input("bias").ParamType(ops::OPTIONAL).DataTypeList({ge::DT_FLOAT});
    Input("sizes").ParamType(ops::OPTIONAL).DataTypeList({ge::DT_INT32});
    Output("y").DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_NHWC, ge::FORMAT_ND});
    Attr("how").AttrType(ops::OPTIONAL).String("");
    Attr("step").AttrType(ops::OPTIONAL).Int(-3);
    SetInferShape(CopyShape);
    AICore().AddConfig("ascend910b");
  }
};

}  // namespace

OP_ADD(Habit);
IMPL_OP_OPTILING(Habit).Tiling(Tile).TilingParse<Chip>(Parse);
