#include <algorithm>

#include "state.h"

namespace tilecalc_host {

int32_t MatmulBitsOf(matmul_tiling::DataType type) {
  using Type = matmul_tiling::DataType;
  const auto is_among = [&](std::initializer_list<Type> types) {
    return std::find(types.begin(), types.end(), type) != types.end();
  };
  if (is_among({Type::DT_INT64, Type::DT_UINT64})) return 64;
  if (is_among({Type::DT_FLOAT, Type::DT_INT32, Type::DT_UINT32})) return 32;
  if (is_among({Type::DT_FLOAT16, Type::DT_BF16, Type::DT_BFLOAT16, Type::DT_INT16, Type::DT_UINT16})) return 16;
  if (is_among({Type::DT_INT8, Type::DT_UINT8, Type::DT_HIFLOAT8, Type::DT_FLOAT8_E4M3FN, Type::DT_FLOAT8_E5M2,
                Type::DT_FLOAT8_E8M0})) {
    return 8;
  }
  return is_among({Type::DT_INT4, Type::DT_FLOAT4_E2M1, Type::DT_FLOAT4_E1M2}) ? 4 : 0;
}

}  // namespace tilecalc_host

namespace matmul_tiling {
namespace {

namespace search = tilecalc::cube::search;
using platform_ascendc::CoreMemType;
using platform_ascendc::SocVersion;

search::Place PlaceOf(TPosition position) {
  if (position == TPosition::GM) return search::Place::kGlobal;
  if (position == TPosition::TSCM) return search::Place::kL1;
  return position == TPosition::VECCALC ? search::Place::kScratch : search::Place::kOther;
}

search::Arrangement ArrangementOf(CubeFormat format) {
  if (format == CubeFormat::ND) return search::Arrangement::kNd;
  return format == CubeFormat::NZ ? search::Arrangement::kNz : search::Arrangement::kOther;
}

PlatformInfo InfoOf(const platform_ascendc::PlatformAscendC& platform) {
  PlatformInfo info{platform.GetSocVersion()};
  platform.GetCoreMemSize(CoreMemType::L1, info.l1Size);
  platform.GetCoreMemSize(CoreMemType::L0_C, info.l0CSize);
  platform.GetCoreMemSize(CoreMemType::UB, info.ubSize);
  platform.GetCoreMemSize(CoreMemType::L0_A, info.l0ASize);
  platform.GetCoreMemSize(CoreMemType::L0_B, info.l0BSize);
  return info;
}

constexpr PlatformInfo kDefaultPlatform{SocVersion::ASCEND910B, 524032, 131072, 196352, 65536, 65536};

}  // namespace

MatmulApiTilingBase::MatmulApiTilingBase() : MatmulApiTilingBase(kDefaultPlatform) {}

MatmulApiTilingBase::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform)
    : MatmulApiTilingBase(InfoOf(platform)) {}

MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo& platform) : state_(new State{{}, platform.socVersion}) {
  const auto bytes = [](uint64_t size) { return static_cast<int32_t>(size); };
  const bool has_table = state_->soc == SocVersion::ASCEND910B || state_->soc == SocVersion::ASCEND310B;
  search::Budget& budget = state_->request.budget;
  budget = {bytes(platform.l1Size), bytes(platform.l0ASize), bytes(platform.l0BSize), bytes(platform.l0CSize),
            bytes(platform.ubSize)};
  if (!has_table) budget.bias_table = 0;
}

MatmulApiTilingBase::MatmulApiTilingBase(const MatmulApiTilingBase& other) : state_(new State(*other.state_)) {}

MatmulApiTilingBase& MatmulApiTilingBase::operator=(const MatmulApiTilingBase& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}

MatmulApiTilingBase::~MatmulApiTilingBase() { delete state_; }

int32_t MatmulApiTilingBase::SetAType(TPosition position, CubeFormat format, DataType type, bool transposed) {
  state_->request.a = {{}, ArrangementOf(format), PlaceOf(position), transposed};
  state_->a_type = type;
  return 0;
}

int32_t MatmulApiTilingBase::SetBType(TPosition position, CubeFormat format, DataType type, bool transposed) {
  state_->request.b = {{}, ArrangementOf(format), PlaceOf(position), transposed};
  state_->b_type = type;
  return 0;
}

int32_t MatmulApiTilingBase::SetCType(TPosition position, CubeFormat format, DataType type) {
  state_->request.c = {tilecalc_host::MatmulBitsOf(type), ArrangementOf(format), PlaceOf(position)};
  return 0;
}

int32_t MatmulApiTilingBase::SetBiasType(TPosition position, CubeFormat format, DataType type) {
  state_->request.bias = {tilecalc_host::MatmulBitsOf(type), ArrangementOf(format), PlaceOf(position)};
  return 0;
}

int32_t MatmulApiTilingBase::EnableBias(bool has_bias) {
  state_->request.has_bias = has_bias;
  return 0;
}

int32_t MatmulApiTilingBase::SetDequantType(DequantType type) {
  state_->request.scales_columns = type == DequantType::TENSOR;
  return 0;
}

int32_t MatmulApiTilingBase::SetSparse(bool is_sparse) {
  state_->request.is_sparse = is_sparse;
  return 0;
}

int32_t MatmulApiTilingBase::SetMadType(MatrixMadType type) {
  state_->mad_type = type;
  return 0;
}

int32_t MatmulApiTilingBase::SetShape(int32_t rows, int32_t columns, int32_t depth) {
  search::Request& request = state_->request;
  request.shape = {rows, columns, depth};
  const auto [m, n, k] = request.original;
  if (m == search::kUnset && n == m && k == m && request.original_depth_of_b == m) SetOrgShape(rows, columns, depth);
  return 0;
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t rows, int32_t columns, int32_t depth_of_a, int32_t depth_of_b) {
  state_->request.original = {rows, columns, depth_of_a};
  state_->request.original_depth_of_b = depth_of_b;
  return 0;
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  state_->request.batch.a = {b, s, n, g, d};
  return 0;
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  state_->request.batch.b = {b, s, n, g, d};
  return 0;
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  state_->request.batch.c = {b, s, n, g, d};
  return 0;
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t batch_of_a, int32_t batch_of_b, int32_t rows,
                                                   int32_t columns, int32_t depth) {
  state_->request.batch.lay_out_plainly(batch_of_a, batch_of_b, rows, columns, depth);
  return 0;
}

int32_t MatmulApiTilingBase::SetBatchNum(int32_t count) {
  state_->request.batch.count = count;
  return 0;
}

// The sides before one that is refused stay fixed.
int32_t MatmulApiTilingBase::SetFixSplit(int32_t rows, int32_t columns, int32_t depth) {
  if (rows == 0 || columns == 0 || depth == 0) return -1;
  const auto fix = [](int64_t& side, int32_t given, int32_t unit) {
    if (given == search::kUnset) return true;
    if (unit == 0 || given % unit != 0) return false;
    side = given;
    return true;
  };
  const int32_t bits = tilecalc_host::MatmulBitsOf(state_->a_type);
  const int32_t depth_unit = bits == 0 ? 0 : C0_BYTE_SIZE / bits * BITS_PER_BYTE;
  auto& base = state_->request.base;
  const bool is_fixed = fix(base.rows, rows, C0_SIZE) && fix(base.columns, columns, C0_SIZE);
  return is_fixed && fix(base.depth, depth, depth_unit) ? 0 : -1;
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1, int32_t l0c, int32_t ub, int32_t bias_table) {
  search::Budget budget = state_->request.budget;
  const auto lower = [](int64_t& size, int32_t given, int32_t unit) {
    if (given < search::kUnset || given > size) return false;
    if (given != search::kUnset) size = given - (given % unit);
    return true;
  };
  if (!lower(budget.l1, l1, C0_BYTE_SIZE) || !lower(budget.l0c, l0c, C0_BYTE_SIZE) ||
      !lower(budget.ub, ub, C0_BYTE_SIZE) || !lower(budget.bias_table, bias_table, 1)) {
    return -1;
  }
  state_->request.budget = budget;
  return 0;
}

int32_t MatmulApiTilingBase::SetTraverse(MatrixTraverse order) {
  state_->configuration.traverse = order;
  return 0;
}

void MatmulApiTilingBase::SetMatmulConfigParams(const MatmulConfigParams& parameters) {
  state_->configuration = parameters;
}

int32_t MatmulApiTilingBase::SetScaleAType(TPosition, CubeFormat, bool) {
  tilecalc_host::LackMatmulSetting("SetScaleAType");
}

int32_t MatmulApiTilingBase::SetScaleBType(TPosition, CubeFormat, bool) {
  tilecalc_host::LackMatmulSetting("SetScaleBType");
}

int32_t MultiCoreMatmulTiling::SetDim(int32_t cores) {
  state_->request.cores = cores;
  return 0;
}

int32_t MultiCoreMatmulTiling::SetSingleShape(int32_t rows, int32_t columns, int32_t depth) {
  auto& share = state_->request.share;
  share = {rows > 0 ? rows : share.rows, columns > 0 ? columns : share.columns, depth > 0 ? depth : share.depth};
  return 0;
}

int32_t MultiCoreMatmulTiling::SetAlignSplit(int32_t /*rows*/, int32_t columns, int32_t /*depth*/) {
  if (columns > 0) state_->request.column_unit = columns;
  return 0;
}

void MultiCoreMatmulTiling::EnableMultiCoreSplitK(bool splits) { state_->request.splits_depth = splits; }

int32_t MultiCoreMatmulTiling::SetSingleRange(int32_t, int32_t, int32_t, int32_t, int32_t, int32_t) { return 0; }

}  // namespace matmul_tiling
