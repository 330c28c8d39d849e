#include "expect.h"
#include "register/device_op_impl_registry.h"
#include "tiling_base_util.h"

namespace {

using gert::Shape;

struct CompileInfo {
  int64_t zero;
  uint32_t cores;
};

struct TooLarge {
  char bytes[262145];
};

// The IR indices are x 0, axes 1, absent 2, list 3, extra 4; and the flat ones x 0, axes 1, list 2 and 3, extra 4.
void CheckNode(const gert::ExtendedKernelContext& context) {
  const gert::ComputeNodeInfo& node = *context.GetComputeNodeInfo();
  EXPECT(std::string(context.GetNodeName()) == "EveryName" && std::string(context.GetNodeType()) == "EveryName");
  EXPECT(std::string(node.GetNodeName()) == "EveryName" && std::string(node.GetNodeType()) == "EveryName" &&
         node.GetAttrs() == context.GetAttrs());
  EXPECT(context.GetComputeNodeInputNum() == 5 && context.GetComputeNodeOutputNum() == 4);
  EXPECT(node.GetInputsNum() == 5 && node.GetOutputsNum() == 4 && node.GetIrInputsNum() == 5);
  const gert::AnchorInstanceInfo& list = *context.GetIrInputInstanceInfo(3);
  EXPECT(list.GetInstanceNum() == 2 && list.GetInstanceStart() == 2 &&
         node.GetInputInstanceInfo(2)->GetInstanceNum() == 0);
  EXPECT(context.GetIrOutputInstanceInfo(2)->GetInstanceNum() == 2 && context.GetIrInputInstanceInfo(5) == nullptr);
  const gert::CompileTimeTensorDesc& x = *context.GetInputDesc(0);
  const gert::StorageFormat& format = x.GetFormat();
  EXPECT(x.GetDataType() == ge::DT_FLOAT16 && x.GetStorageFormat() == ge::FORMAT_NCL &&
         x.GetOriginFormat() == ge::FORMAT_NCL);
  EXPECT(format.GetStorageFormat() == ge::FORMAT_NCL && format.GetOriginFormat() == ge::FORMAT_NCL);
  EXPECT(context.GetRequiredInputDesc(1)->GetDataType() == ge::DT_INT32 && context.GetOptionalInputDesc(2) == nullptr);
  EXPECT(context.GetDynamicInputDesc(3, 1)->GetDataType() == ge::DT_FLOAT &&
         context.GetDynamicInputDesc(3, 2) == nullptr);
  EXPECT(node.GetInputTdInfo(4)->GetDataType() == ge::DT_INT64 &&
         context.GetOutputDesc(1)->GetDataType() == ge::DT_INT16);
}

void CheckAttributes(const gert::RuntimeAttrs& attributes) {
  EXPECT(attributes.GetAttrNum() == 15 && attributes.GetInt(15) == nullptr);
  EXPECT(*attributes.GetBool(0) && *attributes.GetAttrPointer<int64_t>(0) == 1);
  EXPECT(*attributes.GetInt(1) == -5 && *attributes.GetAttrPointer<int32_t>(1) == -5);
  EXPECT(*attributes.GetFloat(2) == 0.1F && std::string(attributes.GetStr(3)) == "a\"b");
  const gert::TypedContinuousVector<int64_t>& integers = *attributes.GetListInt(4);
  EXPECT(integers.GetSize() == 2 && integers.GetCapacity() == 2 && integers.GetData()[1] == INT64_MIN);
  EXPECT(attributes.GetListFloat(5)->GetData()[1] == -INFINITY);
  const auto& flags = *attributes.GetAttrPointer<gert::ContinuousVector>(6);
  EXPECT(flags.GetSize() == 2 && static_cast<const bool*>(flags.GetData())[1]);
  const gert::ContinuousVectorVector& nested = *attributes.GetListListInt(7);
  EXPECT(nested.GetSize() == 3 && nested.Get(1)->GetSize() == 0 &&
         *static_cast<const int64_t*>(nested.Get(2)->GetData()) == 3);
  EXPECT(attributes.GetListInt(8)->GetSize() == 0 && *attributes.GetInt(9) == 0 && *attributes.GetInt(10) == 3 &&
         *attributes.GetFloat(11) == 2);
  EXPECT(*attributes.GetBool(12) && std::string(attributes.GetStr(13)) == "own" &&
         attributes.GetListInt(14)->GetData()[0] == 4);
}

void CheckReading(const gert::TilingContext& context) {
  EXPECT_TYPE(const gert::StorageShape*, context.GetInputShape(0));
  EXPECT(context.GetInputShape(3)->GetStorageShape() == Shape({5}) && context.GetInputShape(5) == nullptr);
  EXPECT(context.GetRequiredInputShape(0)->GetOriginShape() == Shape({2, 3, 4}) &&
         context.GetOptionalInputShape(2) == nullptr);
  EXPECT(context.GetDynamicInputShape(3, 0)->GetShape() == Shape({3, 1}) &&
         context.GetOutputShape(0)->GetStorageShape() == Shape({2, 3, 1}));
  const gert::Tensor& extra = *context.GetOptionalInputTensor(4);
  EXPECT(&extra == context.GetInputTensor(4) && extra.GetData<int64_t>()[1] == 7 &&
         extra.GetAddr() == extra.GetData<int64_t>());
  EXPECT(extra.GetSize() == 16 && extra.GetShapeSize() == 2 && extra.GetDataType() == ge::DT_INT64);
  EXPECT(extra.GetShape().GetStorageShape() == extra.GetStorageShape() && extra.GetOriginShape() == Shape({2}));
  EXPECT(extra.GetStorageFormat() == ge::FORMAT_ND && extra.GetOriginFormat() == ge::FORMAT_ND &&
         extra.GetFormat().GetStorageFormat() == ge::FORMAT_ND);
  EXPECT(context.GetRequiredInputTensor(0)->GetData<uint16_t>() == nullptr &&
         context.GetDynamicInputTensor(3, 1)->GetSize() == 20);
  EXPECT(context.GetCompileInfo() == context.GetCompileInfo<CompileInfo>() &&
         context.GetCompileInfo<CompileInfo>()->cores == 40);
  EXPECT(context.GetDeterministic() == 0 && context.GetDeterministicLevel() == 0 && !context.InputIsView(0) &&
         !context.DynamicInputIsView(3, 0));
  EXPECT(context.GetInputStride(0) == nullptr && context.GetDynamicInputStride(3, 0) == nullptr &&
         context.GetInputOffset(0) == -1);
}

void CheckWriting(gert::TilingContext& context) {
  EXPECT(context.GetTilingKey() == 0 && context.GetBlockDim() == 0 && context.GetWorkspaceNum() == 0);
  EXPECT(context.SetTilingKey(3) == ge::GRAPH_SUCCESS && context.GetTilingKey() == 3);
  EXPECT(context.SetBlockDim(4) == ge::GRAPH_SUCCESS && context.GetSimdNumBlocks() == 4);
  EXPECT(context.SetSimdNumBlocks(5) == ge::GRAPH_SUCCESS && context.GetBlockDim() == 5);
  EXPECT(context.SetScheduleMode(1) == ge::GRAPH_SUCCESS && context.GetScheduleMode() == 1);
  EXPECT(context.SetLocalMemorySize(6) == ge::GRAPH_SUCCESS && context.GetDynUBufSize() == 6);
  EXPECT(context.SetDynUBufSize(7) == ge::GRAPH_SUCCESS && context.GetLocalMemorySize() == 7 &&
         context.SetNeedAtomic(true) == ge::GRAPH_SUCCESS);
  context.GetWorkspaceSizes(1)[0] = 100;
  context.GetWorkspaceSizes(2)[1] = 20;
  EXPECT(context.GetWorkspaceSizes(21) == nullptr && context.GetWorkspaceNum() == 2);
  gert::TilingData& raw = *context.GetRawTilingData();
  EXPECT(raw.GetCapacity() == 262144 && context.GetTilingData<TooLarge>() == nullptr && raw.GetDataSize() == 0);
  const int16_t pair[] = {1, 2};
  EXPECT(raw.Append(pair, 2) == ge::GRAPH_SUCCESS && raw.Append(int32_t{3}) == ge::GRAPH_SUCCESS &&
         raw.GetDataSize() == 8);
  raw.SetDataSize(raw.GetCapacity());
  EXPECT(raw.Append('a') != ge::GRAPH_SUCCESS && context.GetTilingData<int32_t>() == raw.GetData() &&
         raw.GetDataSize() == 4);
}

ge::graphStatus InferTypes(gert::InferDataTypeContext* context) {
  EXPECT(context->GetInputDataType(4) == ge::DT_INT64 && context->GetInputDataType(5) == ge::DT_UNDEFINED);
  EXPECT(context->GetRequiredInputDataType(1) == ge::DT_INT32 &&
         context->GetOptionalInputDataType(2) == ge::DT_UNDEFINED);
  EXPECT(context->GetDynamicInputDataType(3, 1) == ge::DT_FLOAT && context->GetOutputDataType(1) == ge::DT_INT8);
  return context->SetOutputDataType(1, ge::DT_INT16);
}

ge::graphStatus InferShapes(gert::InferShapeContext* context) {
  EXPECT(*context->GetInputShape(2) == Shape({3, 1}) && *context->GetRequiredInputShape(1) == Shape({1}) &&
         context->GetOptionalInputShape(2) == nullptr);
  EXPECT(*context->GetDynamicInputShape(3, 1) == Shape({5}) && context->GetOutputShape(0)->IsScalar());
  EXPECT(context->GetInputTensor(1) == context->GetRequiredInputTensor(1) &&
         context->GetOptionalInputTensor(2) == nullptr &&
         context->GetDynamicInputTensor(3, 0) == context->GetInputTensor(2));
  CheckInferenceHelpers(context);
  *context->GetOutputShape(1) = {-1};
  return ge::GRAPH_SUCCESS;
}

// It is never run.
ge::graphStatus InferRanges(gert::InferShapeRangeContext* context) {
  for (const gert::Range<Shape>* range :
       {context->GetInputShapeRange(0), context->GetRequiredInputShapeRange(0), context->GetOptionalInputShapeRange(2),
        context->GetDynamicInputShapeRange(3, 0)}) {
    *context->GetOutputShapeRange(0)->GetMin() = *range->GetMin();
  }
  for (const gert::TensorRange* range :
       {context->GetInputTensorRange(0), context->GetRequiredInputTensorRange(0),
        context->GetOptionalInputTensorRange(2), context->GetDynamicInputTensorRange(3, 0)}) {
    *context->GetOutputShapeRange(0)->GetMax() = range->GetMax()->GetStorageShape();
  }
  return ge::GRAPH_FAILED;
}

ge::graphStatus Parse(gert::TilingParseContext* context) {
  auto* info = context->GetCompiledInfo<CompileInfo>();
  EXPECT(info->zero == 0 && std::string(context->GetCompiledJson()) == "{}" &&
         !Ops::Base::IsRegbaseSocVersion(context));
  info->cores = context->GetPlatformInfo()->GetCoreNum();
  return ge::GRAPH_SUCCESS;
}

/// The data is how many expectations were tried.
ge::graphStatus Tile(gert::TilingContext* context) {
  CheckNode(*context);
  CheckAttributes(*context->GetAttrs());
  CheckReading(*context);
  CheckWriting(*context);
  CheckTypes();
  CheckShapes();
  CheckPlatform(context);
  CheckOpsBase(context);
  CheckKeys(context);
  *context->GetTilingData<int32_t>() = static_cast<int32_t>(expectations);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus GenerateKey(gert::TilingContext* /*context*/, ge::char_t* /*key*/) { return ge::GRAPH_FAILED; }

}  // namespace

IMPL_OP_OPTILING(EveryName)
    .Tiling(Tile, 4096)
    .TilingParse<CompileInfo>(Parse)
    .TilingInputsDataDependency({4})
    .GenSimplifiedKey(GenerateKey);
IMPL_OP_INFERSHAPE(EveryName)
    .InferShape(InferShapes)
    .InferDataType(InferTypes)
    .InferShapeRange(InferRanges)
    .InputsDataDependency({1})
    .OutputShapeDependOnCompute({1});
IMPL_OP(EveryName)
    .PrivateAttr("none")
    .PrivateAttr("integer", int64_t{3})
    .PrivateAttr("real", 2.0F)
    .PrivateAttr("flag", true)
    .PrivateAttr("text", "own")
    .PrivateAttr("integers", std::vector<int64_t>{4});
DEVICE_IMPL_OP_OPTILING(EveryName).Tiling(Tile);

static gert::OpImplRegisterV2 byHand = gert::OpImplRegisterV2("SameType").InferOutDataTypeSameWithFirstInput();
