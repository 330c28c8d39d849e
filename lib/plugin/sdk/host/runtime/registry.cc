#include "registry.h"

#include "json.h"

namespace tilecalc_host {

Registry& Registry::Get() {
  static Registry registry;
  return registry;
}

Implementation& Registry::Operator(const char* name) {
  for (Implementation& op : operators) {
    if (op.name == name) return op;
  }
  if (has_all_operators) return sibling;
  operators.emplace_back().name = name;
  return operators.back();
}

bool EndOwnSources() {
  Registry::Get().own_structs = Registry::Get().structs.size();
  return Registry::Get().has_all_operators = true;
}

StructEntry::StructEntry(Describe describe, Marker marker) : number(Registry::Get().structs.size() + 1) {
  Registry::Get().structs.push_back({describe, marker});
}

bool AddClassOfOperator(const char* label, const StructEntry& entry) {
  Registry::Get().labels.emplace_back(label, &entry);
  return true;
}

bool AddDefinition(const char* op, ops::OpDef (*define)(const char* op)) {
  Registry::Get().Operator(op).define = define;
  return true;
}

ops::OpParamDef& Ports::Input(const char* name) { return Describer::FindOrAppend(inputs_, name); }
ops::OpParamDef& Ports::Output(const char* name) { return Describer::FindOrAppend(outputs_, name); }

}  // namespace tilecalc_host

namespace ops {

using tilecalc_host::Callback;
using tilecalc_host::Json;

OpParamDef& OpParamDef::ParamType(Option option) {
  option_ = option;
  return *this;
}

OpParamDef& OpParamDef::DataType(const std::vector<ge::DataType>& types) {
  types_ = types;
  types_are_set_ = false;
  return *this;
}

OpParamDef& OpParamDef::DataTypeList(const std::vector<ge::DataType>& types) {
  types_ = types;
  types_are_set_ = true;
  return *this;
}

OpParamDef& OpParamDef::Format(const std::vector<ge::Format>& formats) {
  formats_ = formats;
  return *this;
}

OpParamDef& OpParamDef::FormatList(const std::vector<ge::Format>& formats) {
  // tilecalc uses formats only as defaults, and the default of a set is its first item.
  formats_.assign(formats.begin(), formats.begin() + (formats.empty() ? 0 : 1));
  return *this;
}

OpParamDef& OpParamDef::OutputShapeDependOnCompute() {
  is_shaped_by_kernel_ = true;
  return *this;
}

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) {
  initial_values_ = values;
  return *this;
}

OpParamDef& OpParamDef::ValueDepend(Option option, DependScope /*scope*/) {
  needs_values_ = option != IGNORE;
  return *this;
}

OpParamDef& OpParamDef::Follow(const char* name, FollowType what) {
  if (what == FollowType::ALL || what == FollowType::DTYPE) type_from_ = name;
  if (what == FollowType::ALL || what == FollowType::FORMAT) format_from_ = name;
  return *this;
}

OpAttrDef& OpAttrDef::AttrType(Option option) {
  required_ = option == REQUIRED;
  return *this;
}

OpAttrDef& OpAttrDef::Typed(const char* type, std::string default_json) {
  type_ = type;
  default_json_ = std::move(default_json);
  return *this;
}

OpAttrDef& OpAttrDef::Int(int64_t value) { return Typed("Int", Json(value)); }
OpAttrDef& OpAttrDef::Float(float value) { return Typed("Float", Json(value)); }
OpAttrDef& OpAttrDef::Bool(bool value) { return Typed("Bool", Json(value)); }
OpAttrDef& OpAttrDef::String(const char* value) { return Typed("String", Json(value)); }
OpAttrDef& OpAttrDef::ListInt(const std::vector<int64_t>& value) { return Typed("ListInt", Json(value)); }
OpAttrDef& OpAttrDef::ListFloat(const std::vector<float>& value) { return Typed("ListFloat", Json(value)); }
OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& value) { return Typed("ListBool", Json(value)); }
OpAttrDef& OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>>& value) {
  return Typed("ListListInt", Json(value));
}

OpAICoreDef& OpAICoreDef::SetTiling(Callback<gert::TilingContext> function) {
  tile_ = function;
  return *this;
}

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
  if (std::strcmp(key, "opFile.value") == 0) kernel_file_ = value;
  if (std::strcmp(key, "opInterface.value") == 0) kernel_entry_ = value;
  return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, const OpAICoreConfig& config) {
  configs_.emplace_back(soc, config);
  return *this;
}

OpAttrDef& OpDef::Attr(const char* name) { return tilecalc_host::Describer::FindOrAppend(attributes_, name); }

OpDef& OpDef::SetInferShape(Callback<gert::InferShapeContext> function) {
  infer_shapes_ = function;
  return *this;
}

OpDef& OpDef::SetInferDataType(Callback<gert::InferDataTypeContext> function) {
  infer_types_ = function;
  return *this;
}

}  // namespace ops

namespace gert {

using tilecalc_host::Callback;

OpImplRegisterV2::OpImplRegisterV2(const char* op) : implementation_(&tilecalc_host::Registry::Get().Operator(op)) {}

OpImplRegisterV2& OpImplRegisterV2::Tiling(Callback<TilingContext> function, size_t /*most_data*/) {
  implementation_->tile = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferShape(Callback<InferShapeContext> function) {
  implementation_->infer_shapes = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferDataType(Callback<InferDataTypeContext> function) {
  implementation_->infer_types = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferOutDataTypeSameWithFirstInput() {
  return InferDataType([](InferDataTypeContext* context) {
    for (size_t output = 0; output < context->GetComputeNodeOutputNum(); ++output) {
      context->SetOutputDataType(output, context->GetInputDataType(0));
    }
    return ge::GRAPH_SUCCESS;
  });
}

OpImplRegisterV2& OpImplRegisterV2::Parse(Callback<TilingParseContext> function, size_t size, void* (*create)(),
                                          void (*destroy)(void*)) {
  implementation_->parse = function;
  implementation_->compile_info_size = size;
  implementation_->create_compile_info = create;
  implementation_->destroy_compile_info = destroy;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InputsDataDependency(std::initializer_list<int32_t> inputs) {
  implementation_->inputs_with_values.insert(implementation_->inputs_with_values.end(), inputs);
  return *this;
}

ops::OpAttrDef& OpImplRegisterV2::Private(const char* name) {
  return tilecalc_host::Describer::FindOrAppend(implementation_->private_attributes, name).AttrType(ops::OPTIONAL);
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, const char* value) {
  Private(name).String(value);
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, const std::vector<int64_t>& value) {
  Private(name).ListInt(value);
  return *this;
}

}  // namespace gert
