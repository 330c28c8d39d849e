#include "expect.h"
#include "infershape_broadcast_util.h"
#include "infershape_elewise_util.h"
#include "infershape_reduce_util.h"
#include "tiling_base_class.h"
#include "tiling_base_util.h"
#include "util/bfloat16.h"
#include "util/const_util.h"
#include "util/fp16.h"
#include "util/math_util.h"
#include "util/platform_util.h"
#include "util/shape_util.h"

using namespace Ops::Base;
using gert::Shape;

namespace {

class Steps : public TilingBaseClass {
 public:
  using TilingBaseClass::TilingBaseClass;

  std::string order;
  bool isCapable = true;

 protected:
  ge::graphStatus GetShapeAttrsInfo() override { return Note('s'); }
  ge::graphStatus GetPlatformInfo() override {
    EXPECT(ascendcPlatform_ == nullptr && blockDim_ == 0 && workspaceSize_ == 0 && tilingKey_ == 0 &&
           aicoreParams_.ubSize == 0);
    ascendcPlatform_ = std::make_unique<platform_ascendc::PlatformAscendC>(context_->GetPlatformInfo());
    return Note('p');
  }
  bool IsCapable() override { return Note('c') == ge::GRAPH_SUCCESS && isCapable; }
  ge::graphStatus DoOpTiling() override { return Note('o'); }
  ge::graphStatus DoLibApiTiling() override { return Note('l'); }
  ge::graphStatus GetWorkspaceSize() override { return Note('w'); }
  ge::graphStatus PostTiling() override { return Note('t'); }
  uint64_t GetTilingKey() const override { return 42; }
  void DumpTilingInfo() override { Note('d'); }

 private:
  ge::graphStatus Note(char step) {
    order += step;
    return ge::GRAPH_SUCCESS;
  }
};

void CheckBaseClass(gert::TilingContext* context) {
  Steps steps(nullptr);
  steps.Reset(context);
  EXPECT(steps.DoTiling() == ge::GRAPH_SUCCESS && steps.order == "spcolwtd" && context->GetTilingKey() == 42);
  Steps declining(context);
  declining.isCapable = false;
  EXPECT(declining.DoTiling() == ge::GRAPH_PARAM_INVALID && declining.order == "spc");
  const AiCoreParams core{1, 2, 3, 4, 5, 6, 7};
  EXPECT(core.ubSize == 1 && core.numBlocks == 2 && core.aicNum == 3 && core.l1Size == 4 && core.l0aSize == 5 &&
         core.l0bSize == 6 && core.l0cSize == 7);
  const CompileInfoCommon info{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  EXPECT(info.aivNum == 1 && info.aicNum == 2 && info.ubSize == 3 && info.l1Size == 4 && info.l0aSize == 5 &&
         info.l0bSize == 6);
  EXPECT(info.l0cSize == 7 && info.l2CacheSize == 8 && info.coreNum == 9 && info.socVersion == 10 && info.rsvd == 11);
}

void CheckNumbers() {
  EXPECT_TYPE(uint32_t, CeilDiv(1U, 2U));
  EXPECT(CeilDiv(7, 2) == 4 && CeilDiv(-7, 2) == -3 && CeilDiv(7, 0) == 7 && CeilDiv(INT32_MAX, 2) == 1 << 30);
  EXPECT(FloorDiv(-7, 2) == -3 && FloorDiv(7, 0) == 7 && FloorAlign(7, 4) == 4 && FloorAlign(7, 0) == 0);
  EXPECT(CeilAlign(7, 4) == 8 && CeilAlign(7, 0) == 0 && CeilAlign(INT32_MAX - 1, 4) == INT32_MAX);
  EXPECT(IsFloatEqual(1.0F, 1.0F) && !IsFloatEqual(1.0, 1.001) && LastPow2(0) == 1 && LastPow2(9) == 8 &&
         LastPow2(8) == 8);
  const fp16_t half = 1.5F;
  EXPECT(half.val == 0x3E00 && half.toFloat() == 1.5F && static_cast<float>(fp16_t(uint16_t{0x3C00})) == 1 &&
         fp16_t(2049).toFloat() == 2048);
  EXPECT(fp16_t(1e9F).toFloat() == 65504 && fp16_t(-INFINITY).toFloat() == -65504);
  const bfloat16 brain = 257.0F;
  EXPECT(brain.value == 0x4380 && static_cast<float>(brain) == 256);
}

void CheckShapeHelpers() {
  Shape shape;
  EXPECT(EnsureNotScalar(shape) == Shape({1}) && !IsUnknownRank(shape) && !IsUnknownShape(shape));
  SetUnknownRank(shape);
  EXPECT(shape == Shape({-2}) && IsUnknownRank(shape));
  SetUnknownShape(2, shape);
  EXPECT(shape == Shape({-1, -1}) && IsUnknownShape(shape));
  const Shape column{3, 1};
  const Shape row{4};
  const Shape deep{2, 1, 1};
  EXPECT(BroadcastShape(&column, &row, &shape) && shape == Shape({3, 4}));
  EXPECT(BroadcastShape(std::vector<const Shape*>{&column, &row, &deep}, &shape) && shape == Shape({2, 3, 4}));
  const Shape whole = shape;
  const int64_t axes[] = {0, -1};
  EXPECT(ReduceDimsWithKeepDims(&whole, axes, 2, &shape) == ge::GRAPH_SUCCESS && shape == Shape({1, 3, 1}));
  EXPECT(ReduceDimsWithoutKeepDims(&whole, axes, 2, &shape) == ge::GRAPH_SUCCESS && shape == Shape({3}));
}

}  // namespace

void CheckOpsBase(gert::TilingContext* context) {
  CheckBaseClass(context);
  CheckNumbers();
  CheckShapeHelpers();
  EXPECT_TYPE(uint32_t, GetUbSize(context));
  EXPECT(GetUbBlockSize(context) == 32 && GetVRegSize(context) == 256 && GetCacheLineSize(context) == 256 &&
         GetSimtMaxThreadNum(context) == 2048);
  EXPECT(GetAivCoreNum(context) == 40 && GetAicCoreNum(context) == 20 && GetUbSize(context) == 196352 &&
         GetWorkspaceSize(context) == 16777216);
  EXPECT(!IsRegbaseSocVersion(context));
  int64_t first = 0;
  Shape values;
  EXPECT(GetConstInt(context, 1, first) && first == -1 && GetConstIntToShape(context, 4, values) &&
         values == Shape({6, 7}));
  GetValueToShape<int32_t>(context->GetInputTensor(1), values);
  EXPECT(values == Shape({-1}));
}

void CheckInferenceHelpers(gert::InferShapeContext* context) {
  const Shape& y = *context->GetOutputShape(0);
  EXPECT(InferShape4Elewise(context) == ge::GRAPH_SUCCESS && y == Shape({2, 3, 4}));
  EXPECT(InferShape4Broadcast(context) == ge::GRAPH_SUCCESS && InferShape4Broadcast(context, 3) == ge::GRAPH_SUCCESS &&
         y == Shape({2, 3, 4}));
  EXPECT(InferShape4Reduce(context) == ge::GRAPH_SUCCESS && y == Shape({2, 3, 1}));
}
