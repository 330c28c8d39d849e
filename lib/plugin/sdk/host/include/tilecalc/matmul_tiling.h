#ifndef TILECALC_MATMUL_TILING_H_
#define TILECALC_MATMUL_TILING_H_

// CANN's matmul tiling API, on the search of the built-in Matmul. A setter returns 0, or −1 if it refuses a value.

#include <cstdint>

#include "tilecalc/cube_tiling_def.h"
#include "tilecalc/kernel_tiling.h"
#include "tilecalc/matmul_types.h"

namespace matmul_tiling {
inline namespace tilecalc_matmul {

class MatmulApiTilingBase {
 public:
  /// Without a platform, it takes the sizes of Ascend910B.
  MatmulApiTilingBase();
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform);
  explicit MatmulApiTilingBase(const PlatformInfo& platform);
  MatmulApiTilingBase(const MatmulApiTilingBase& other);
  MatmulApiTilingBase& operator=(const MatmulApiTilingBase& other);
  virtual ~MatmulApiTilingBase();

  int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
  int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
  int32_t SetCType(TPosition position, CubeFormat format, DataType type);
  int32_t SetBiasType(TPosition position, CubeFormat format, DataType type);
  int32_t EnableBias(bool has_bias = false);
  int32_t SetBias(bool has_bias = false) { return EnableBias(has_bias); }
  int32_t SetDequantType(DequantType type);
  int32_t SetSparse(bool is_sparse = false);
  int32_t SetMadType(MatrixMadType type);

  virtual int32_t SetShape(int32_t rows, int32_t columns, int32_t depth);
  int32_t SetOrgShape(int32_t rows, int32_t columns, int32_t depth) { return SetOrgShape(rows, columns, depth, depth); }
  int32_t SetOrgShape(int32_t rows, int32_t columns, int32_t depth_of_a, int32_t depth_of_b);

  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBatchInfoForNormal(int32_t batch_of_a, int32_t batch_of_b, int32_t rows, int32_t columns, int32_t depth);
  int32_t SetBatchNum(int32_t count);

  int32_t SetFixSplit(int32_t rows = -1, int32_t columns = -1, int32_t depth = -1);
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t bias_table = -1);
  int32_t SetTraverse(MatrixTraverse order);
  void SetMatmulConfigParams(const MatmulConfigParams& parameters);
  void SetMatmulConfigParams(int32_t configuration = 1, bool caches_ub = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse order = MatrixTraverse::NOSET, bool rearranges_in_ub = false) {
    SetMatmulConfigParams(MatmulConfigParams(configuration, caches_ub, schedule, order, rearranges_in_ub));
  }

  // CANN's search reads nothing of these two.
  int32_t SetSplitRange(int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1) {
    return 0;
  }
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }

  // tilecalc's search lacks these. They end the case with a message that says to use `--with`.
  int32_t SetScaleAType(TPosition, CubeFormat, bool = false);
  int32_t SetScaleBType(TPosition, CubeFormat, bool = true);
  bool EnableL1BankConflictOptimise();

  /// Returns −1 if there is no tiling. The base block that it finds stays fixed for a later call.
  virtual int64_t GetTiling(optiling::TCubeTiling& tiling);
  virtual int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling);

  int32_t GetBaseM() const;
  int32_t GetBaseN() const;
  int32_t GetBaseK() const;

 protected:
  /// As `GetTiling`, but a failure leaves zeros.
  int64_t GetTilingOrZeros(AscendC::tiling::TCubeTiling& tiling);

  struct State;
  State* state_;
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::GetTiling;
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t cores);
  virtual int32_t SetSingleShape(int32_t rows = -1, int32_t columns = -1, int32_t depth = -1);
  int32_t SetAlignSplit(int32_t rows, int32_t columns, int32_t depth);
  void EnableMultiCoreSplitK(bool splits);
  void SetSplitK(bool splits) { EnableMultiCoreSplitK(splits); }

  /// CANN's search reads nothing of this.
  virtual int32_t SetSingleRange(int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1);

  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) override { return GetTilingOrZeros(tiling); }
  int32_t GetSingleShape(int32_t& rows, int32_t& columns, int32_t& depth);
  int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across);
};

class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::GetTiling;
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) override { return GetTilingOrZeros(tiling); }
  int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across, int32_t& batch_down, int32_t& batch_across);
};

}  // namespace tilecalc_matmul
}  // namespace matmul_tiling

inline namespace tilecalc_matmul {

// Each raises `sizes` to what the tiling needs.
int32_t MatmulGetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes);
int32_t MatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes);
inline constexpr auto& MultiCoreMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto& MultiCoreMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
inline constexpr auto& BatchMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto& BatchMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;

}  // namespace tilecalc_matmul

#endif
