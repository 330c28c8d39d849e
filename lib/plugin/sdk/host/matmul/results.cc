#include <algorithm>
#include <cstring>

#include "state.h"

namespace matmul_tiling {
namespace {

namespace search = tilecalc::cube::search;
using platform_ascendc::SocVersion;
using tilecalc_host::LackMatmulSetting;

search::Chip ChipOf(SocVersion soc) {
  switch (soc) {
    case SocVersion::ASCEND910: return search::Chip::k910;
    case SocVersion::ASCEND310P: return search::Chip::k310P;
    case SocVersion::ASCEND310B: return search::Chip::k310B;
    case SocVersion::ASCEND910B: return search::Chip::k910B;
    case SocVersion::ASCEND950: return search::Chip::k950;
    default: LackMatmulSetting("the SocVersion " + std::to_string(static_cast<int32_t>(soc)));
  }
}

search::Element ElementOf(DataType type) {
  if (type == DataType::DT_FLOAT) return search::Element::kFloat32;
  switch (tilecalc_host::MatmulBitsOf(type)) {
    case 16: return search::Element::kAny16Bits;
    case 8: return type == DataType::DT_INT8 ? search::Element::kInt8 : search::Element::kOther8Bits;
    case 4: return type == DataType::DT_INT4 ? search::Element::kInt4 : search::Element::kOther4Bits;
    default: LackMatmulSetting("an operand of the DataType " + std::to_string(static_cast<int32_t>(type)));
  }
}

void Configure(const MatmulConfigParams& parameters, search::Request& request) {
  if (parameters.scheduleType == ScheduleType::N_BUFFER_33) LackMatmulSetting("the schedule N_BUFFER_33");
  if (request.chip == search::Chip::k310P) {
    if (parameters.enableL1CacheUB) LackMatmulSetting("enableL1CacheUB on Ascend310P");
    if (parameters.enVecND2NZ) LackMatmulSetting("enVecND2NZ on Ascend310P");
  }
  request.configuration = parameters.mmConfigType;
  request.pairs_output_blocks = parameters.scheduleType == ScheduleType::OUTER_PRODUCT;
  if (parameters.traverse != MatrixTraverse::NOSET) {
    request.iterate_order = static_cast<int32_t>(parameters.traverse) - 1;
  }
}

/// Logs the reason, and gives the status of `GetTiling`.
int64_t Report(const search::Fault& fault) {
  std::string text = fault.pattern;
  for (const int64_t number : fault.numbers) {
    if (const size_t at = text.find("{}"); at != std::string::npos) text.replace(at, 2, std::to_string(number));
  }
  if (fault.kind == search::Fault::Kind::kUnknown) LackMatmulSetting(text);
  // A source may well try one request after another, so only a crash is an error.
  const bool is_error = fault.kind == search::Fault::Kind::kCrash;
  if (is_error || tilecalc_host::LogsEveryLevel()) {
    tilecalc_host::LogLine{is_error ? TILECALC_ERROR : TILECALC_WARNING, "", 0}("GetTiling: %s", text.c_str());
  }
  return fault.kind == search::Fault::Kind::kNoShare ? 1 : -1;
}

int32_t SharesIn(int64_t extent, int32_t share) { return share == 0 ? 0 : (extent + share - 1) / share; }

}  // namespace

int64_t MatmulApiTilingBase::GetTiling(AscendC::tiling::TCubeTiling& tiling) {
  if (state_->mad_type == MatrixMadType::MXMODE) LackMatmulSetting("SetMadType(MXMODE)");
  search::Request request = state_->request;
  if (request.c.bits == 0 || request.bias.bits == 0) LackMatmulSetting("an unknown DataType for c or the bias");
  request.chip = ChipOf(state_->soc);
  request.a.element = ElementOf(state_->a_type);
  request.b.element = ElementOf(state_->b_type);
  Configure(state_->configuration, request);

  const search::Outcome outcome = search::tile(request);
  state_->request.budget.l1 = outcome.l1_left;
  if (const auto& fields = outcome.fields) {
    static_assert(sizeof(search::Fields) == sizeof tiling);
    std::memcpy(static_cast<void*>(&state_->last), &*fields, sizeof tiling);
    state_->request.base = {fields->baseM, fields->baseN, fields->baseK};
  }
  const int64_t status = outcome.fault ? Report(*outcome.fault) : 0;
  if (status != -1) tiling = state_->last;
  return status;
}

int64_t MatmulApiTilingBase::GetTiling(optiling::TCubeTiling& tiling) {
  AscendC::tiling::TCubeTiling plain;
  const int64_t status = MatmulApiTilingBase::GetTiling(plain);
  if (status != -1) tiling.tilecalc_bytes.Write(0, &plain, sizeof plain);
  return status;
}

int64_t MatmulApiTilingBase::GetTilingOrZeros(AscendC::tiling::TCubeTiling& tiling) {
  tiling = {};
  return MatmulApiTilingBase::GetTiling(tiling);
}

int32_t MatmulApiTilingBase::GetBaseM() const { return state_->request.base.rows; }
int32_t MatmulApiTilingBase::GetBaseN() const { return state_->request.base.columns; }
int32_t MatmulApiTilingBase::GetBaseK() const { return state_->request.base.depth; }

bool MatmulApiTilingBase::EnableL1BankConflictOptimise() { LackMatmulSetting("EnableL1BankConflictOptimise"); }

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& rows, int32_t& columns, int32_t& depth) {
  rows = state_->last.singleCoreM;
  columns = state_->last.singleCoreN;
  depth = state_->last.singleCoreK;
  return 0;
}

int32_t MultiCoreMatmulTiling::GetCoreNum(int32_t& cores, int32_t& down, int32_t& across) {
  cores = state_->last.usedCoreNum;
  down = SharesIn(state_->request.shape.rows, state_->last.singleCoreM);
  across = SharesIn(state_->request.shape.columns, state_->last.singleCoreN);
  return 0;
}

int32_t BatchMatmulTiling::GetCoreNum(int32_t& cores, int32_t& down, int32_t& across, int32_t& batch_down,
                                      int32_t& batch_across) {
  cores = state_->last.usedCoreNum;
  down = SharesIn(state_->last.M, state_->last.singleCoreM);
  across = SharesIn(state_->last.N, state_->last.singleCoreN);
  batch_down = batch_across = 1;
  return 0;
}

}  // namespace matmul_tiling

inline namespace tilecalc_matmul {

int32_t MatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
  sizes.l1Size = std::max(sizes.l1Size, tiling.shareL1Size);
  sizes.l0cSize = std::max(sizes.l0cSize, tiling.shareL0CSize);
  sizes.ubSize = std::max({sizes.ubSize, tiling.shareUbSize, 2 * tiling.transLength});
  return 0;
}

int32_t MatmulGetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
  AscendC::tiling::TCubeTiling plain;
  tiling.tilecalc_bytes.Read(0, &plain, sizeof plain);
  return MatmulGetTmpBufSizeV2(plain, sizes);
}

}  // namespace tilecalc_matmul
