// Operators that log what they are given, for `explain.log` to show.

#include "log/log.h"
#include "register/op_def_registry.h"

namespace {

using Ops::Base::ToString;

std::string Describe(const gert::Tensor* tensor) {
  if (tensor == nullptr) return "null";
  std::string text =
      ToString(tensor->GetDataType()) + ToString(tensor->GetStorageShape()) + ToString(tensor->GetStorageFormat());
  const auto* bytes = tensor->GetData<uint8_t>();
  for (size_t index = 0; bytes != nullptr && index < tensor->GetSize(); ++index) {
    text += (index == 0 ? '=' : '.') + std::to_string(bytes[index]);
  }
  return text;
}

ge::graphStatus ShowInputs(gert::TilingContext* context) {
  std::string text;
  for (size_t flat = 0; flat < 4; ++flat) text += Describe(context->GetInputTensor(flat)) + ' ';
  OP_LOGD(context, "%s", text.c_str());
  context->SetBlockDim(1);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus ShowOpen(gert::TilingContext* context) {
  const gert::RuntimeAttrs& attributes = *context->GetAttrs();
  context->SetTilingKey(*attributes.GetAttrPointer<uint32_t>(0));
  context->SetScheduleMode(attributes.GetAttrNum());
  return ShowInputs(context);
}

void Declare(ops::OpDef& op) {
  op.Input("x")
      .DataType({ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_INT4})
      .Format({ge::FORMAT_ND, ge::FORMAT_NCHW, ge::FORMAT_ND});
  op.Input("mask").ParamType(ops::OPTIONAL).DataTypeList({ge::DT_BOOL, ge::DT_UINT8});
  op.Input("sizes").DataTypeList({ge::DT_INT32, ge::DT_INT64, ge::DT_FLOAT16}).ValueDepend(ops::REQUIRED);
  op.Output("y").DataType({ge::DT_FLOAT, ge::DT_DOUBLE, ge::DT_INT8});
}

class Kept : public ops::OpDef {
 public:
  explicit Kept(const char* name) : OpDef(name) {
    Declare(*this);
    ops::OpAICoreConfig config;
    config.Input("x").DataType({ge::DT_BF16, ge::DT_BF16, ge::DT_BF16});
    config.Input("mask").ParamType(ops::REQUIRED);
    AICore().SetTiling(ShowInputs).AddConfig("kirinx90").AddConfig("ascend310p").AddConfig("ascend950", config);
  }
};

class Moved : public ops::OpDef {
 public:
  explicit Moved(const char* name) : OpDef(name) { Declare(*this); }
};

class Lists : public ops::OpDef {
 public:
  explicit Lists(const char* name) : OpDef(name) {
    Input("xs").ParamType(ops::DYNAMIC).DataTypeList({ge::DT_FLOAT16, ge::DT_FLOAT});
    Input("scale");
    Output("ys").ParamType(ops::DYNAMIC).Follow("xs");
    Attr("block_size").AttrType(ops::OPTIONAL).Int(1);
    AICore().SetTiling(ShowInputs).AddConfig("ascend910b");
  }
};

OP_ADD(Kept);
OP_ADD(Moved);
OP_ADD(Lists);
IMPL_OP_OPTILING(Moved).Tiling(ShowInputs);
IMPL_OP_OPTILING(Open).Tiling(ShowOpen);

}  // namespace
