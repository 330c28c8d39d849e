// The operator Calls makes the calls of the matmul tiling API that its attribute lists, as in
// "Multi; SetDim 20; SetShape 64 64 64; GetTiling". Its tiling data is all that they answer, but for a setter's 0.

#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace {

namespace api = matmul_tiling;
using Numbers = std::array<int32_t, 6>;
using Answers = std::vector<int32_t>;

int32_t SetType(api::MatmulApiTilingBase& tiler, char tensor, const Numbers& n) {
  const auto position = static_cast<api::TPosition>(n[0]);
  const auto format = static_cast<api::CubeFormat>(n[1]);
  const auto type = static_cast<api::DataType>(n[2]);
  if (tensor == 'A') return tiler.SetAType(position, format, type, n[3] == 1);
  if (tensor == 'B') return tiler.SetBType(position, format, type, n[3] == 1);
  return tensor == 'C' ? tiler.SetCType(position, format, type) : tiler.SetBiasType(position, format, type);
}

int32_t Set(api::MatmulApiTilingBase& tiler, const std::string& name, const Numbers& n) {
  if (name == "SetAType" || name == "SetBType" || name == "SetCType") return SetType(tiler, name[3], n);
  if (name == "SetBiasType") return SetType(tiler, ' ', n);
  if (name == "EnableBias") return tiler.EnableBias(n[0] == 1);
  if (name == "SetShape") return tiler.SetShape(n[0], n[1], n[2]);
  if (name == "SetOrgShape") return tiler.SetOrgShape(n[0], n[1], n[2], n[3]);
  if (name == "SetFixSplit") return tiler.SetFixSplit(n[0], n[1], n[2]);
  if (name == "SetSplitRange") return tiler.SetSplitRange(n[0], n[1], n[2], n[3], n[4], n[5]);
  if (name == "SetBufferSpace") return tiler.SetBufferSpace(n[0], n[1], n[2], n[3]);
  if (name == "SetTraverse") return tiler.SetTraverse(static_cast<api::MatrixTraverse>(n[0]));
  if (name == "SetDequantType") return tiler.SetDequantType(static_cast<api::DequantType>(n[0]));
  if (name == "SetMadType") return tiler.SetMadType(static_cast<api::MatrixMadType>(n[0]));
  if (name == "SetSparse") return tiler.SetSparse(n[0] == 1);
  if (name == "SetALayout") return tiler.SetALayout(n[0], n[1], n[2], n[3], n[4]);
  if (name == "SetBLayout") return tiler.SetBLayout(n[0], n[1], n[2], n[3], n[4]);
  if (name == "SetCLayout") return tiler.SetCLayout(n[0], n[1], n[2], n[3], n[4]);
  if (name == "SetBatchInfoForNormal") return tiler.SetBatchInfoForNormal(n[0], n[1], n[2], n[3], n[4]);
  if (name == "SetBatchNum") return tiler.SetBatchNum(n[0]);
  if (name == "SetScaleAType") return tiler.SetScaleAType(api::TPosition::GM, api::CubeFormat::ND);
  if (name != "SetMatmulConfigParams") throw std::invalid_argument(name);
  tiler.SetMatmulConfigParams(
      {n[0], n[1] == 1, static_cast<api::ScheduleType>(n[2]), static_cast<api::MatrixTraverse>(n[3]), n[4] == 1});
  return 0;
}

int32_t Set(api::MultiCoreMatmulTiling& tiler, const std::string& name, const Numbers& n) {
  if (name == "SetDim") return tiler.SetDim(n[0]);
  if (name == "SetSingleShape") return tiler.SetSingleShape(n[0], n[1], n[2]);
  if (name == "SetSingleRange") return tiler.SetSingleRange(n[0], n[1], n[2], n[3], n[4], n[5]);
  if (name == "SetAlignSplit") return tiler.SetAlignSplit(n[0], n[1], n[2]);
  if (name != "EnableMultiCoreSplitK") return Set(static_cast<api::MatmulApiTilingBase&>(tiler), name, n);
  tiler.EnableMultiCoreSplitK(n[0] == 1);
  return 0;
}

void AddCores(api::MatmulApiTiling& /*tiler*/, Answers& /*answers*/) {}

void AddCores(api::MultiCoreMatmulTiling& tiler, Answers& answers) {
  Numbers n{};
  tiler.GetCoreNum(n[0], n[1], n[2]);
  tiler.GetSingleShape(n[3], n[4], n[5]);
  answers.insert(answers.end(), n.begin(), n.end());
}

void AddCores(api::BatchMatmulTiling& tiler, Answers& answers) {
  Numbers n{};
  tiler.GetCoreNum(n[0], n[1], n[2], n[3], n[4]);
  answers.insert(answers.end(), n.begin(), n.end() - 1);
}

/// `GetTiling` takes the class, and `GetPlainTiling` the struct.
template <class Tiler>
void AddTiling(Tiler& tiler, bool is_plain, Answers& answers) {
  optiling::TCubeTiling of_macros;
  AscendC::tiling::TCubeTiling plain;
  api::SysTilingTempBufSize sizes;
  answers.push_back(is_plain ? tiler.GetTiling(plain) : tiler.GetTiling(of_macros));
  if (answers.back() == -1) return;
  is_plain ? MatmulGetTmpBufSizeV2(plain, sizes) : MultiCoreMatmulGetTmpBufSize(of_macros, sizes);
  if (!is_plain) of_macros.SaveToBuffer(&plain, sizeof plain);
  std::array<int32_t, sizeof plain / sizeof(int32_t)> fields{};
  std::memcpy(fields.data(), &plain, sizeof plain);
  answers.insert(answers.end(), fields.begin(), fields.end());
  answers.insert(answers.end(), {tiler.GetBaseM(), tiler.GetBaseN(), tiler.GetBaseK(), sizes.ubSize});
  AddCores(tiler, answers);
}

template <class Tiler>
Answers Call(Tiler tiler, std::istream& calls) {
  Answers answers;
  for (std::string call; std::getline(calls, call, ';');) {
    std::istringstream words(call);
    std::string name;
    Numbers numbers = {-1, -1, -1, -1, -1, -1};
    words >> name;
    for (int32_t& number : numbers) words >> number;
    if (name == "GetTiling" || name == "GetPlainTiling") {
      AddTiling(tiler, name == "GetPlainTiling", answers);
    } else if (const int32_t status = Set(tiler, name, numbers); status != 0) {
      answers.push_back(status);
    }
  }
  return answers;
}

ge::graphStatus TileCalls(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  std::istringstream calls(context->GetAttrs()->GetStr(0));
  std::string kind;
  std::getline(calls, kind, ';');
  Answers answers;
  if (kind == "Single") answers = Call(api::MatmulApiTiling(platform), calls);
  if (kind == "Multi") answers = Call(api::MultiCoreMatmulTiling(platform), calls);
  if (kind == "Batch") answers = Call(api::BatchMatmulTiling(platform), calls);
  if (kind == "WithoutPlatform") answers = Call(api::MultiCoreMatmulTiling(), calls);
  context->GetRawTilingData()->Append(answers.data(), answers.size());
  return context->SetBlockDim(1);
}

class Calls : public ops::OpDef {
 public:
  explicit Calls(const char* name) : OpDef(name) {
    Attr("calls").String("");
    for (const char* soc : {"ascend910", "ascend310p", "ascend310b", "ascend910b", "ascend910_93", "ascend950"}) {
      AICore().SetTiling(TileCalls).AddConfig(soc);
    }
  }
};

OP_ADD(Calls);

}  // namespace
