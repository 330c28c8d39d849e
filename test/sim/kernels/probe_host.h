#ifndef PROBE_HOST_H_
#define PROBE_HOST_H_

// The host code of the tests' kernels. It passes the attributes on, and decides nothing.

#include "probe_tiling.h"
#include "register/op_def_registry.h"

inline ge::graphStatus TileProbe(gert::TilingContext* context) {
  const auto* attributes = context->GetAttrs();
  auto* tiling = context->GetTilingData<ProbeTiling>();
  std::strncpy(tiling->trial, attributes->GetStr(0), sizeof tiling->trial - 1);
  tiling->is_faulty = *attributes->GetBool(1);
  tiling->seed = *attributes->GetInt(2);
  context->SetBlockDim(*attributes->GetInt(3));
  context->SetScheduleMode(*attributes->GetInt(4));
  context->GetWorkspaceSizes(1)[0] = *attributes->GetInt(5);
  return ge::GRAPH_SUCCESS;
}

class ProbeDef : public ops::OpDef {
 public:
  explicit ProbeDef(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Output("y").Follow("x");
    Attr("trial").String();
    Attr("faulty").AttrType(ops::OPTIONAL).Bool(false);
    Attr("seed").AttrType(ops::OPTIONAL).Int(0);
    Attr("blocks").AttrType(ops::OPTIONAL).Int(2);
    Attr("schedule").AttrType(ops::OPTIONAL).Int(1);
    Attr("workspace").AttrType(ops::OPTIONAL).Int((16 << 20) + 4096);
    AICore().SetTiling(TileProbe).AddConfig("ascend910b");
    AICore().AddConfig("ascend950");
  }
};

#endif
