#include "acl/acl_rt.h"
#include "base/alog_pub.h"
#include "expect.h"
#include "graph/ascend_string.h"
#include "graph/tensor.h"
#include "hccl/hcom.h"
#include "register/op_def.h"
#include "toolchain/slog.h"
#include "util/math_util.h"

namespace {

void CheckValues() {
  EXPECT(ge::Shape({2, 3}).GetShapeSize() == 6 && ge::Shape().GetShapeSize() == 0);
  EXPECT(ge::Shape({2, -1}).GetShapeSize() == -1 && ge::Shape(ge::UNKNOWN_RANK).GetDimNum() == 0);
  EXPECT(std::unordered_set<ge::AscendString>({"a", "a", "b"}).size() == 2);
  EXPECT(Ops::Base::IsFloatEqual(INFINITY, INFINITY) && !Ops::Base::IsFloatEqual(INFINITY, -INFINITY));
  EXPECT(!Ops::Base::IsFloatEqual(NAN, NAN));
  char text[4];
  EXPECT(sprintf_s(text, sizeof text, "%d", 123) == 3 && std::string(text) == "123");
  EXPECT(sprintf_s(text, sizeof text, "%d", 1234) == -1 && text[0] == '\0');
  EXPECT(snprintf_s(text, sizeof text, 2, "%d", 123) == -1 && std::string(text) == "12");
  EXPECT(strcpy_s(text, sizeof text, "abc") == EOK && strcpy_s(text, sizeof text, "abcd") != EOK);
}

/// The key is the clock of the cube unit.
ge::graphStatus Tile(gert::TilingContext* context) {
  CheckValues();
  platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t before = 0;
  uint64_t after = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, before);
  platform.ReserveLocalMemory(platform_ascendc::ReservedSize::RESERVED_SIZE_32K);
  platform.ReserveLocalMemory(platform_ascendc::ReservedSize::RESERVED_SIZE_16K);
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, after);
  EXPECT(before - after == 16384);
  EXPECT(context->GetPlatformInfo()->GetAICoreIntrinsicDtype()["Intrinsic_fix_pipe_l0c2out"].size() == 3);
  EXPECT(!gert::TensorPlacementUtils::IsOnHost(context->GetInputTensor(0)->GetPlacement()));
  int32_t version = 0;
  EXPECT(aclsysGetVersionNum("asc-devkit", &version) == ACL_SUCCESS && version == 90100000);

  if (CheckLogLevel(OP, DLOG_DEBUG) == 1) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_DEBUG, "level %d", DLOG_DEBUG);
  dlog_warn(GE, "type %d", HCCL_DATA_TYPE_BFP16);
  std::string clock = "0";
  context->GetPlatformInfo()->GetPlatformRes("AICoreSpec", "cube_freq", clock);
  context->SetTilingKey(std::stoi(clock));
  return context->SetBlockDim(1);
}

ge::graphStatus Support(const ge::Operator& op, ge::AscendString& /*result*/) {
  return op.GetInputDesc("x").GetShape().GetDimNum() == 1 ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

class Libraries : public ops::OpDef {
 public:
  explicit Libraries(const char* name) : OpDef(name) {
    Input("x");
    Output("y");
    MC2().HcclGroup({"first", "second"}).HcclServerType(ops::HcclServerType::AICPU);
    AICore().SetCheckSupport(Support).AddConfig("ascend910b").AddConfig("ascend950");
  }
};

OP_ADD(Libraries);
IMPL_OP_OPTILING(Libraries).Tiling(Tile).TilingInputsDataDependency({}, {gert::TILING_ON_HOST}).CheckSupport(Support);

}  // namespace
