#include "register/op_def_registry.h"

namespace ops {
namespace {

ge::graphStatus Succeed(gert::TilingContext* context) { return context->SetBlockDim(1); }
ge::graphStatus Support(const ge::Operator& /*op*/, ge::AscendString& /*result*/) { return ge::GRAPH_FAILED; }

// It is read by a constructor that is registered before it is initialised.
extern const std::vector<ge::DataType> kIndexTypes;

}  // namespace

static_assert(std::is_same_v<decltype(OpDef("").Input("")), OpParamDef&> &&
              std::is_same_v<decltype(OpDef("").Attr("")), OpAttrDef&>);
static_assert(std::is_same_v<decltype(OpDef("").AICore()), OpAICoreDef&> && std::is_class_v<optiling::TilingDef>);

class EveryName : public OpDef {
 public:
  explicit EveryName(const char* name) : OpDef(name) {
    Input("x")
        .ParamType(REQUIRED)
        .DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
        .Format({ge::FORMAT_ND, ge::FORMAT_NCL})
        .UnknownShapeFormat({ge::FORMAT_ND, ge::FORMAT_ND})
        .DataTypeForBinQuery({ge::DT_FLOAT, ge::DT_FLOAT16})
        .AutoContiguous();
    Input("axes")
        .DataTypeList(kIndexTypes)
        .FormatList({ge::FORMAT_ND})
        .ValueDepend(REQUIRED, DependScope::ALL)
        .IgnoreContiguous();
    Input("absent")
        .ParamType(OPTIONAL)
        .Follow("x", FollowType::DTYPE)
        .Follow("x", FollowType::SHAPE)
        .Scalar()
        .To(ge::DT_FLOAT)
        .Version(1)
        .Comment("none");
    Input("list").ParamType(DYNAMIC).Follow("axes", FollowType::FORMAT).ScalarList().To("x").ValueDepend(IGNORE);
    Input("extra").ParamType(OPTIONAL).ValueDepend(OPTIONAL, DependScope::TILING);
    Output("y").Follow("x", FollowType::ALL).InitValue(0).InitValue({ScalarType::FLOAT32, 0.5});
    Output("count").ParamType(VIRTUAL).DataType({ge::DT_INT32, ge::DT_INT8}).OutputShapeDependOnCompute();
    Output("rest").ParamType(DYNAMIC).Follow("list").InitValue(std::vector<ScalarVar>{{ScalarType::INT8, 1},
                                                                                      {ScalarType::UINT8, 1},
                                                                                      {ScalarType::INT16, 1},
                                                                                      {ScalarType::UINT16, 1},
                                                                                      {ScalarType::INT32, 1},
                                                                                      {ScalarType::UINT32, 1},
                                                                                      {ScalarType::INT64, 1},
                                                                                      {ScalarType::UINT64, 1},
                                                                                      {ScalarType::FLOAT16, 1}});
    Attr("keep_dims").AttrType(OPTIONAL).Bool(false);
    Attr("count").Int().Version(1).Comment("required");
    Attr("real").AttrType(OPTIONAL).Float(0.1F);
    Attr("text").AttrType(OPTIONAL).String("a\"b");
    Attr("integers").AttrType(OPTIONAL).ListInt({1, INT64_MIN});
    Attr("reals").AttrType(OPTIONAL).ListFloat({1, -INFINITY});
    Attr("flags").AttrType(OPTIONAL).ListBool({false, true});
    Attr("nested").AttrType(REQUIRED).ListListInt();
    Attr("empty").AttrType(OPTIONAL).ListInt();
    FormatMatchMode(FormatCheckOption::STRICT).FormatMatchMode(FormatCheckOption::DEFAULT).EnableFallBack();
    OpAICoreConfig config("ascend950");
    config.DynamicCompileStaticFlag(true)
        .DynamicFormatFlag(true)
        .DynamicRankSupportFlag(true)
        .DynamicShapeSupportFlag(true)
        .NeedCheckSupportFlag(false)
        .PrecisionReduceFlag(true)
        .ExtendCfgInfo("opFile.value", "every_name");
    config.Input("x").DataType({ge::DT_BF16, ge::DT_BF16});
    config.Output("y").ParamType(REQUIRED);
    AICore().SetCheckSupport(Support).SetOpSelectFormat(Support).AddConfig("ascend910b").AddConfig("ascend950", config);
  }
};

class SameType : public OpDef {
 public:
  explicit SameType(const char* name) : OpDef(name) {
    Input("x");
    Output("y").DataType({ge::DT_BOOL});
    SetInferShape([](gert::InferShapeContext* /*context*/) { return ge::GRAPH_SUCCESS; });
    SetInferShapeRange([](gert::InferShapeRangeContext* /*context*/) { return ge::GRAPH_FAILED; });
    SetInferDataType(nullptr);
    AICore().SetTiling(Succeed);
  }
};

OP_ADD(EveryName, optiling::NotEvenDeclared);
OP_ADD(SameType);

namespace {
const std::vector<ge::DataType> kIndexTypes = {ge::DT_INT64, ge::DT_INT32};
}  // namespace

}  // namespace ops
