#ifndef TILECALC_OP_DEF_H_
#define TILECALC_OP_DEF_H_

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "tilecalc/contexts.h"

namespace tilecalc_host {

struct Describer;

template <class Context>
using Callback = ge::graphStatus (*)(Context*);

/// Accepts a callback of any type, which is never called.
struct Unused {
  template <class Function>
  Unused(Function /*function*/) {}
};

}  // namespace tilecalc_host

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator& op, ge::AscendString& result);

/// Discards a callback of graph mode.
struct OpCheckFuncHelper {
  OpCheckFuncHelper(const ge::AscendString& /*kind*/, const ge::AscendString& /*op*/, OP_CHECK_FUNC /*function*/) {}
};

}  // namespace optiling

/// Defines a method that does nothing: sources call it, but it does not affect the tiling of a case.
#define TILECALC_IGNORED(Class, ...) \
  Class& __VA_ARGS__ { return *this; }

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope { ALL, TILING };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class HcclServerType { AICPU, AICORE, CCU };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType { INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64, UINT64, FLOAT16, FLOAT32 };

struct ScalarVar {
  template <class Number>
  ScalarVar(ScalarType /*type*/, Number number) : value(static_cast<double>(number)) {}

  double value;
};

/// Defines one input or output of an operator.
class OpParamDef {
 public:
  explicit OpParamDef(const char* name) : name_(name) {}

  OpParamDef& ParamType(Option option);

  // Item i of every port's `DataType` and `Format` forms one combination. The `List` variants give plain sets.
  OpParamDef& DataType(const std::vector<ge::DataType>& types);
  OpParamDef& DataTypeList(const std::vector<ge::DataType>& types);
  OpParamDef& Format(const std::vector<ge::Format>& formats);
  OpParamDef& FormatList(const std::vector<ge::Format>& formats);

  OpParamDef& ValueDepend(Option option, DependScope scope = DependScope::ALL);
  OpParamDef& Follow(const char* name, FollowType what = FollowType::ALL);
  OpParamDef& OutputShapeDependOnCompute();

  // A list has a value for each of the port's types.
  OpParamDef& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
  OpParamDef& InitValue(const ScalarVar& value) { return InitValue(std::vector{value}); }
  OpParamDef& InitValue(std::initializer_list<ScalarVar> values) { return InitValue(std::vector(values)); }
  OpParamDef& InitValue(const std::vector<ScalarVar>& values);

  TILECALC_IGNORED(OpParamDef, UnknownShapeFormat(const std::vector<ge::Format>&))
  TILECALC_IGNORED(OpParamDef, DataTypeForBinQuery(const std::vector<ge::DataType>&))
  TILECALC_IGNORED(OpParamDef, FormatForBinQuery(const std::vector<ge::Format>&))
  TILECALC_IGNORED(OpParamDef, AutoContiguous())
  TILECALC_IGNORED(OpParamDef, IgnoreContiguous())
  TILECALC_IGNORED(OpParamDef, Scalar())
  TILECALC_IGNORED(OpParamDef, ScalarList())
  TILECALC_IGNORED(OpParamDef, To(ge::DataType))
  TILECALC_IGNORED(OpParamDef, To(const char*))
  TILECALC_IGNORED(OpParamDef, Version(uint32_t))
  TILECALC_IGNORED(OpParamDef, Comment(const char*))

 private:
  friend tilecalc_host::Describer;

  std::string name_;
  Option option_ = REQUIRED;
  std::vector<ge::DataType> types_;
  bool types_are_set_ = false;  // they came from `DataTypeList`, so their positions mean nothing
  std::vector<ge::Format> formats_;
  bool needs_values_ = false;
  std::string type_from_;
  std::string format_from_;
  bool is_shaped_by_kernel_ = false;
  std::vector<ScalarVar> initial_values_;
};

class OpAttrDef {
 public:
  explicit OpAttrDef(const char* name) : name_(name) {}

  OpAttrDef& AttrType(Option option);
  OpAttrDef& Int(int64_t value = 0);
  OpAttrDef& Float(float value = 0);
  OpAttrDef& Bool(bool value = false);
  OpAttrDef& String(const char* value = "");
  OpAttrDef& ListInt(const std::vector<int64_t>& value = {});
  OpAttrDef& ListFloat(const std::vector<float>& value = {});
  OpAttrDef& ListBool(const std::vector<bool>& value = {});
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& value = {});

  TILECALC_IGNORED(OpAttrDef, Version(uint32_t))
  TILECALC_IGNORED(OpAttrDef, Comment(const char*))

 private:
  friend tilecalc_host::Describer;

  OpAttrDef& Typed(const char* type, std::string default_json);

  std::string name_;
  bool required_ = true;
  const char* type_ = "Int";
  std::string default_json_ = "0";
};

}  // namespace ops

namespace tilecalc_host {

/// Each method finds the named port, or appends it. A deque keeps the references returned earlier valid.
class Ports {
 public:
  ops::OpParamDef& Input(const char* name);
  ops::OpParamDef& Output(const char* name);

 private:
  friend Describer;

  std::deque<ops::OpParamDef> inputs_;
  std::deque<ops::OpParamDef> outputs_;
};

}  // namespace tilecalc_host

namespace ops {

/// Holds what one soc changes in the operator's definition.
class OpAICoreConfig : public tilecalc_host::Ports {
 public:
  OpAICoreConfig() = default;
  OpAICoreConfig(const char* /*soc*/) {}

  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);

  TILECALC_IGNORED(OpAICoreConfig, DynamicCompileStaticFlag(bool))
  TILECALC_IGNORED(OpAICoreConfig, DynamicFormatFlag(bool))
  TILECALC_IGNORED(OpAICoreConfig, DynamicRankSupportFlag(bool))
  TILECALC_IGNORED(OpAICoreConfig, DynamicShapeSupportFlag(bool))
  TILECALC_IGNORED(OpAICoreConfig, NeedCheckSupportFlag(bool))
  TILECALC_IGNORED(OpAICoreConfig, PrecisionReduceFlag(bool))

 private:
  friend tilecalc_host::Describer;

  std::string kernel_file_;
  std::string kernel_entry_;
};

class OpAICoreDef {
 public:
  OpAICoreDef& SetTiling(tilecalc_host::Callback<gert::TilingContext> function);
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = {});

  tilecalc_host::Callback<gert::TilingContext> GetTiling() const { return tile_; }
  optiling::OP_CHECK_FUNC GetCheckSupport() const { return nullptr; }

  TILECALC_IGNORED(OpAICoreDef, SetCheckSupport(tilecalc_host::Unused))
  TILECALC_IGNORED(OpAICoreDef, SetOpSelectFormat(tilecalc_host::Unused))
  TILECALC_IGNORED(OpAICoreDef, SetOpSupportInfo(tilecalc_host::Unused))
  TILECALC_IGNORED(OpAICoreDef, SetOpSpecInfo(tilecalc_host::Unused))
  TILECALC_IGNORED(OpAICoreDef, SetParamGeneralize(tilecalc_host::Unused))
  TILECALC_IGNORED(OpAICoreDef, LaunchWithZeroEleOutputTensors(bool))

 private:
  friend tilecalc_host::Describer;

  tilecalc_host::Callback<gert::TilingContext> tile_ = nullptr;
  std::vector<std::pair<std::string, OpAICoreConfig>> configs_;
};

/// Names the attributes that hold the groups of a communication, which tiling reads as it does any other.
class OpMC2Def {
 public:
  TILECALC_IGNORED(OpMC2Def, HcclGroup(const char*))
  TILECALC_IGNORED(OpMC2Def, HcclGroup(std::initializer_list<const char*>))
  TILECALC_IGNORED(OpMC2Def, HcclGroup(const std::vector<const char*>&))
  TILECALC_IGNORED(OpMC2Def, HcclServerType(enum HcclServerType, const char* = nullptr))
};

/// Describes a kernel for the AI CPU or the host, which has no tiling.
class OpAICPUDef {
 public:
  TILECALC_IGNORED(OpAICPUDef, Engine(const char*))
  TILECALC_IGNORED(OpAICPUDef, ComputeCost(const char*))
  TILECALC_IGNORED(OpAICPUDef, OpKernelLib(const char*))
  TILECALC_IGNORED(OpAICPUDef, KernelSo(const char*))
  TILECALC_IGNORED(OpAICPUDef, FunctionName(const char*))
  TILECALC_IGNORED(OpAICPUDef, FlagPartial(bool))
  TILECALC_IGNORED(OpAICPUDef, FlagAsync(bool))
  TILECALC_IGNORED(OpAICPUDef, UserDefined(bool))
  TILECALC_IGNORED(OpAICPUDef, ExtendCfgInfo(const char*, const char*))
};

class OpDef : public tilecalc_host::Ports {
 public:
  explicit OpDef(const char* /*name*/) {}

  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore() { return core_; }
  OpMC2Def& MC2() { return communication_; }
  OpAICPUDef& AICPU() { return processor_; }
  OpAICPUDef& HostCPU() { return processor_; }
  OpDef& SetInferShape(tilecalc_host::Callback<gert::InferShapeContext> function);
  OpDef& SetInferDataType(tilecalc_host::Callback<gert::InferDataTypeContext> function);

  TILECALC_IGNORED(OpDef, SetInferShapeRange(tilecalc_host::Callback<gert::InferShapeRangeContext>))
  TILECALC_IGNORED(OpDef, FormatMatchMode(FormatCheckOption))
  TILECALC_IGNORED(OpDef, EnableFallBack())
  TILECALC_IGNORED(OpDef, Comment(CommentSection, const char*))

 private:
  friend tilecalc_host::Describer;

  std::deque<OpAttrDef> attributes_;
  OpAICoreDef core_;
  OpMC2Def communication_;
  OpAICPUDef processor_;
  tilecalc_host::Callback<gert::InferShapeContext> infer_shapes_ = nullptr;
  tilecalc_host::Callback<gert::InferDataTypeContext> infer_types_ = nullptr;
};

}  // namespace ops

namespace tilecalc_host {

/// Registers an OpDef. `define` is called only after loading, because its constructor may read other statics.
bool AddDefinition(const char* op, ops::OpDef (*define)(const char* op));

template <class Definition>
ops::OpDef Define(const char* op) {
  return Definition(op);
}

}  // namespace tilecalc_host

#define TILECALC_OP_ADD(Class, ...)                         \
  [[maybe_unused]] static const bool TILECALC_UNIQUE_NAME = \
      ::tilecalc_host::AddDefinition(TILECALC_QUOTE(Class), ::tilecalc_host::Define<Class>)
#define OP_ADD(...) TILECALC_OP_ADD(__VA_ARGS__, )

#endif
