#ifndef TILECALC_MATMUL_TYPES_H_
#define TILECALC_MATMUL_TYPES_H_

#include <cstdint>

#include "tilecalc/platform.h"

// The inner namespace sets these symbols apart from CANN's. The builder compiles `matmul/` for a source that needs one.
namespace matmul_tiling {
inline namespace tilecalc_matmul {

// Sources do take `sizeof(half)` from CANN's header, where it is 8. A program that launches kernels has their `half`.
#ifndef __ASCC_HOST__
using half = double;
#endif

constexpr int32_t UINT8_BYTES = 1, INT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4;
constexpr int32_t C0_SIZE = 16, C0_BYTE_SIZE = 32, BITS_PER_BYTE = 8;

// Sources cast a `ge::DataType` to this. The two agree up to DT_UINT2.
// clang-format off
enum class DataType : int32_t {
  DT_FLOAT = 0, DT_FLOAT16 = 1, DT_INT8 = 2, DT_INT32 = 3, DT_UINT8 = 4, DT_INT16 = 6, DT_UINT16 = 7, DT_UINT32 = 8,
  DT_INT64 = 9, DT_UINT64 = 10, DT_DOUBLE = 11, DT_BOOL = 12, DT_STRING = 13, DT_DUAL_SUB_INT8 = 14,
  DT_DUAL_SUB_UINT8 = 15, DT_COMPLEX64 = 16, DT_COMPLEX128 = 17, DT_QINT8 = 18, DT_QINT16 = 19, DT_QINT32 = 20,
  DT_QUINT8 = 21, DT_QUINT16 = 22, DT_RESOURCE = 23, DT_STRING_REF = 24, DT_DUAL = 25, DT_VARIANT = 26, DT_BF16 = 27,
  DT_UNDEFINED = 28, DT_INT4 = 29, DT_UINT1 = 30, DT_INT2 = 31, DT_UINT2 = 32, DT_BFLOAT16 = 33, DT_HIFLOAT8 = 34,
  DT_FLOAT8_E4M3FN = 35, DT_FLOAT8_E5M2 = 36, DT_FLOAT4_E2M1 = 37, DT_FLOAT8_E8M0 = 38, DT_FLOAT4_E1M2 = 39, DT_MAX = 40,
};

enum class TPosition : int32_t {
  GM = 0, A1 = 1, A2 = 2, B1 = 3, B2 = 4, C1 = 5, C2 = 6, CO1 = 7, CO2 = 8, VECIN = 9, VECOUT = 10, VECCALC = 11,
  LCM = 11, SPM = 12, SHM = 12, TSCM = 13, MAX = 14,
};

enum class CubeFormat : int32_t {
  ND = 0, ROW_MAJOR = 0, NZ = 1, ZN = 2, ZZ = 3, NN = 4, ND_ALIGN = 5, SCALAR = 6, VECTOR = 7, COLUMN_MAJOR = 8,
};
// clang-format on

enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
  int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t configuration = 1, bool caches_ub = false,
                     ScheduleType schedule = ScheduleType::INNER_PRODUCT, MatrixTraverse order = MatrixTraverse::NOSET,
                     bool rearranges_in_ub = false)
      : mmConfigType(configuration),
        enableL1CacheUB(caches_ub),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(rearranges_in_ub) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

}  // namespace tilecalc_matmul
}  // namespace matmul_tiling

#endif
