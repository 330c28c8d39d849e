#ifndef TILECALC_KERNEL_MATMUL_CONFIG_H_
#define TILECALC_KERNEL_MATMUL_CONFIG_H_

// The types and the settings of a Matmul object. Most of the settings change only its speed.

#include "cube.h"
#include "scalars.h"
#include "tilecalc/kernel_tiling.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 255
};

#ifndef ASCC_STRUCT_ITERATEORDER
#define ASCC_STRUCT_ITERATEORDER
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
#endif

enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };

/// Kernels fill it by position too, so the members are in CANN's order.
struct MatmulConfig {
  bool doNorm{}, doBasicBlock{}, doMultiDataLoad{};
  uint32_t basicM{}, basicN{}, basicK{};
  bool intrinsicsCheck{}, isNBatch{}, enVecND2NZ{}, doSpecialBasicBlock{};
  uint32_t doMTE2Preload{}, singleCoreM{}, singleCoreN{}, singleCoreK{}, stepM{}, stepN{}, baseMN{}, singleCoreMN{};
  bool enUnitFlag{true}, isPerTensor{}, hasAntiQuantOffset{}, doIBShareNorm{}, doSpecialMDL{}, enableInit{true};
  BatchMode batchMode{};
  bool enableEnd{true}, enableGetTensorC{true}, enableSetOrgShape{true}, enableSetBias{true}, enableSetTail{true},
      enableQuantVector{true}, enableSetDefineData{true};
  uint8_t iterateMode{ITERATE_MODE_DEFAULT};
  bool enableReuse{true}, enableUBReuse{}, enableL1CacheUB{}, intraBlockPartSum{};
  IterateOrder iterateOrder{IterateOrder::UNDEF};
  ScheduleType scheduleType{};
  bool enableDoubleCache{}, isBiasBatch{true}, enableStaticPadZeros{}, isPartialOutput{}, enableMixDualMaster{},
      isA2B2Shared{}, isEnableChannelSplit{}, enableKdimReorderLoad{}, isCO1Shared{};
  uint32_t sharedCO1BufferSize{65536};
  BatchOutMode bmmOutMode{};
  bool enableL1BankConflictOptimise{}, enableRelu{};
};

struct MatmulShapeParams {
  uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;
};

struct MatmulQuantParams {
  bool isPerTensor, hasAntiQuantOffset;
};

struct MatmulBatchParams {
  bool isNBatch{};
  BatchMode batchMode{};
  bool isBiasBatch{true};
  BatchOutMode bmmOutMode{};
};

struct MatmulFuncParams {
  bool intrinsicsCheck{}, enVecND2NZ{}, enableDoubleCache{}, enableL1CacheUB{};
  uint32_t doMTE2Preload{};
  IterateOrder iterateOrder{};
  ScheduleType scheduleType{};
  bool enableReuse{true}, enableUBReuse{}, isPartialOutput{}, isA2B2Shared{}, isEnableChannelSplit{},
      enableKdimReorderLoad{}, enableL1BankConflictOptimise{}, enableRelu{};
};

struct MatmulBiasParams {
  bool enableSetBias{true};
};

namespace tilecalc_kernel {

constexpr MatmulConfig ConfigOf(MatmulConfigMode mode, bool checks_strides = false, bool has_batch_loop = false) {
  MatmulConfig config;
  config.doNorm = mode == MatmulConfigMode::CONFIG_NORM;
  config.doMultiDataLoad = mode == MatmulConfigMode::CONFIG_MDL;
  config.doSpecialMDL = mode == MatmulConfigMode::CONFIG_SPECIALMDL;
  config.doIBShareNorm = mode == MatmulConfigMode::CONFIG_IBSHARE;
  config.enUnitFlag = config.doNorm || config.doIBShareNorm;
  config.intrinsicsCheck = checks_strides;
  config.isNBatch = has_batch_loop;
  return config;
}

constexpr void Apply(const MatmulShapeParams& params, MatmulConfig& config) {
  config.singleCoreM = params.singleCoreM;
  config.singleCoreN = params.singleCoreN;
  config.singleCoreK = params.singleCoreK;
  config.basicM = params.basicM;
  config.basicN = params.basicN;
  config.basicK = params.basicK;
}

constexpr void Apply(const MatmulBatchParams& params, MatmulConfig& config) {
  config.isNBatch = params.isNBatch;
  config.batchMode = params.batchMode;
  config.isBiasBatch = params.isBiasBatch;
}

constexpr void Apply(const MatmulFuncParams& params, MatmulConfig& config) {
  config.intrinsicsCheck = params.intrinsicsCheck;
  config.iterateOrder = params.iterateOrder;
  config.scheduleType = params.scheduleType;
  config.isPartialOutput = params.isPartialOutput;
  config.isEnableChannelSplit = params.isEnableChannelSplit;
  config.enableKdimReorderLoad = params.enableKdimReorderLoad;
  config.enableRelu = params.enableRelu;
}

constexpr void Apply(const MatmulBiasParams& params, MatmulConfig& config) {
  config.enableSetBias = params.enableSetBias;
}
constexpr void Apply(const MatmulQuantParams& /*params*/, MatmulConfig& /*config*/) {}

}  // namespace tilecalc_kernel

constexpr MatmulConfig GetNormalConfig(bool checks_strides = false, bool has_batch_loop = false, bool = false,
                                       BatchMode = {}, bool = true, IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = {}, bool has_unit_flag = true,
                                       bool has_two_masters = false, BatchOutMode = {}) {
  MatmulConfig config = tilecalc_kernel::ConfigOf(MatmulConfigMode::CONFIG_NORM, checks_strides, has_batch_loop);
  config.iterateOrder = order;
  config.scheduleType = schedule;
  config.enUnitFlag = has_unit_flag;
  config.enableMixDualMaster = has_two_masters;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool checks_strides = false, bool has_batch_loop = false, uint32_t = 0,
                                    bool = false, bool = false, bool = false, bool has_unit_flag = false, bool = true,
                                    bool = true, bool = false, bool has_two_masters = false,
                                    bool staggers_terms = false, bool = false) {
  MatmulConfig config = tilecalc_kernel::ConfigOf(MatmulConfigMode::CONFIG_MDL, checks_strides, has_batch_loop);
  config.enUnitFlag = has_unit_flag;
  config.enableKdimReorderLoad = staggers_terms;
  config.enableMixDualMaster = has_two_masters;
  return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool checks_strides = false, bool has_batch_loop = false, uint32_t = 0,
                                           bool = false, bool = false, bool = false) {
  return tilecalc_kernel::ConfigOf(MatmulConfigMode::CONFIG_SPECIALMDL, checks_strides, has_batch_loop);
}

constexpr MatmulConfig GetIBShareNormConfig(bool checks_strides = false, bool has_batch_loop = false, bool = false,
                                            BatchMode = {}, bool = false, bool = true) {
  return tilecalc_kernel::ConfigOf(MatmulConfigMode::CONFIG_IBSHARE, checks_strides, has_batch_loop);
}

constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool checks_strides = false,
                                      bool has_batch_loop = false, BatchMode = {}) {
  MatmulConfig config = GetNormalConfig(checks_strides, has_batch_loop);
  tilecalc_kernel::Apply({0, 0, 0, m, n, k}, config);
  config.doNorm = false;
  config.doBasicBlock = true;
  return config;
}

template <MatmulConfigMode kMode, class... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params) {
  MatmulConfig config = tilecalc_kernel::ConfigOf(kMode);
  (tilecalc_kernel::Apply(params, config), ...);
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);

/// A tiling that is known when the kernel is compiled. A field of -1 comes from the tiling that the object is given.
struct MatmulApiStaticTiling : TCubeTiling {
  constexpr MatmulApiStaticTiling() : TCubeTiling() {
    M = N = Ka = Kb = singleCoreM = singleCoreN = singleCoreK = baseM = baseN = baseK = -1;
    depthA1 = depthB1 = stepM = stepN = stepKa = stepKb = isBias = iterateOrder = dbL0A = dbL0B = dbL0C = -1;
  }

  MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

template <TPosition kPosition, CubeFormat kFormat, class Element, bool kMayTranspose = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kIsShared = false, TPosition kSource = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = kPosition;
  static constexpr CubeFormat format = kFormat;
  static constexpr bool isTrans = kMayTranspose;
  static constexpr LayoutMode layout = kLayout;
  static constexpr bool ibShare = kIsShared;
  static constexpr TPosition srcPos = kSource;
};

template <TPosition kPosition, TPosition kIndexPosition, CubeFormat kFormat, class Element, bool kMayTranspose = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kIsShared = false>
struct SparseMatmulType : MatmulType<kPosition, kFormat, Element, kMayTranspose, kLayout, kIsShared> {};

template <TPosition kPosition, TPosition kScalePosition, CubeFormat kFormat, class Element, bool kMayTranspose = false,
          TPosition kSource = TPosition::GM, CubeFormat kScaleFormat = kFormat,
          bool kMayTransposeScales = kMayTranspose, TPosition kScaleSource = kSource>
struct MatmulTypeWithScale : MatmulType<kPosition, kFormat, Element, kMayTranspose, LayoutMode::NONE, false, kSource> {
  static constexpr CubeFormat scaleFormat = kScaleFormat;
};

template <class T>
struct GetMmDstType {
  using Type = std::conditional_t<std::is_same_v<T, int8_t> || std::is_same_v<T, int4b_t>, int32_t, float>;
};

template <class T>
using GetDstType = GetMmDstType<T>;

/// Unlike CANN's, it keeps one block of each operand in L1, since the depths change no value.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t /*l1_size*/ = 0) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) return tiling;
  tiling.baseM = config.basicM;
  tiling.baseN = config.basicN;
  tiling.baseK = config.basicK;
  tiling.dbL0A = config.basicM * config.basicK * tk::kBitsOf<typename A::T> / 4 <= TOTAL_L0A_SIZE ? 2 : 1;
  tiling.dbL0B = config.basicN * config.basicK * tk::kBitsOf<typename B::T> / 4 <= TOTAL_L0B_SIZE ? 2 : 1;
  tiling.isBias = config.enableSetBias;
  if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) return tiling;
  tiling.M = tiling.singleCoreM = config.singleCoreM;
  tiling.N = tiling.singleCoreN = config.singleCoreN;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = config.singleCoreK;
  tiling.depthA1 = tiling.depthB1 = tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.dbL0C = 1;
  tiling.iterateOrder = 0;
  return tiling;
}

constexpr const MatmulConfig& ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr const MatmulConfig& ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

using MatmulCopyOut = void (*)(const void* gm, const LocalTensor<int8_t>& sums, const void* params, uint64_t, uint64_t);
using MatmulCopyIn = void (*)(const LocalTensor<int8_t>& block, const void* gm, int row, int column, int rows,
                              int columns, uint64_t, uint64_t);

template <MatmulCopyOut kCopyOut = nullptr, MatmulCopyIn kCopyA = nullptr, MatmulCopyIn kCopyB = nullptr>
struct MatmulCallBackFunc {
  static constexpr MatmulCopyOut DataCopyOutPtr = kCopyOut;
  static constexpr MatmulCopyIn CopyA1Ptr = kCopyA;
  static constexpr MatmulCopyIn CopyB1Ptr = kCopyB;
};

#define TILECALC_MATMUL_POLICY(Name, policy)                                            \
  template <const auto& kConfig, class Object, class A, class B, class C, class Bias>   \
  struct Name {                                                                         \
    static constexpr tk::MatmulState::Policy tilecalc_policy = tk::MatmulState::policy; \
  };

// These come with CANN's Matmul headers, and kernels rely on them. Arguments of two types are cut to 16 bits, as there.
constexpr uint16_t CeilDiv(uint16_t value, uint16_t unit) { return DivCeil(value, unit); }
constexpr uint16_t CeilAlign(uint16_t value, uint16_t unit) { return AlignUp(value, unit); }

template <class T>
constexpr T Ceil(T value, T unit) {
  return (value + unit - 1) / unit;
}

template <class T>
constexpr T CeilAlign(T value, T unit) {
  return Ceil<T>(value, unit) * unit;
}

template <class T>
constexpr T Align(T value, T unit) {
  return unit == 0 ? 0 : CeilAlign<T>(value, unit);
}

namespace Impl {

inline constexpr int32_t QUEUE_DEPTH = 1;

namespace Detail {

TILECALC_MATMUL_POLICY(MatmulPolicy, kWhole)
TILECALC_MATMUL_POLICY(NBuffer33MatmulPolicy, kWhole)
TILECALC_MATMUL_POLICY(MatmulWithScalePolicy, kWhole)
TILECALC_MATMUL_POLICY(TrianUpperMatmulPolicy, kUpperTriangle)
TILECALC_MATMUL_POLICY(TrianLowerMatmulPolicy, kLowerTriangle)
TILECALC_MATMUL_POLICY(SplitMMatmulPolicy, kHalvesOfRows)
TILECALC_MATMUL_POLICY(SplitNMatmulPolicy, kHalvesOfColumns)

}  // namespace Detail
}  // namespace Impl
}  // namespace AscendC

namespace matmul = AscendC;

#endif
