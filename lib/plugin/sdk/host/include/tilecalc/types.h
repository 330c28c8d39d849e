#ifndef TILECALC_TYPES_H_
#define TILECALC_TYPES_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// Each entry gives a type's name, number and size in bytes. A size above 1000 is 1000 plus the size in bits.
// clang-format off
#define TILECALC_DATA_TYPES(X) \
  X(DT_FLOAT, 0, 4) X(DT_FLOAT16, 1, 2) X(DT_INT8, 2, 1) X(DT_INT32, 3, 4) X(DT_UINT8, 4, 1) X(DT_INT16, 6, 2) \
  X(DT_UINT16, 7, 2) X(DT_UINT32, 8, 4) X(DT_INT64, 9, 8) X(DT_UINT64, 10, 8) X(DT_DOUBLE, 11, 8) X(DT_BOOL, 12, 1) \
  X(DT_STRING, 13, -1) X(DT_DUAL_SUB_INT8, 14, 1) X(DT_DUAL_SUB_UINT8, 15, 1) X(DT_COMPLEX64, 16, 8) \
  X(DT_COMPLEX128, 17, 16) X(DT_QINT8, 18, 1) X(DT_QINT16, 19, 2) X(DT_QINT32, 20, 4) X(DT_QUINT8, 21, 1) \
  X(DT_QUINT16, 22, 2) X(DT_RESOURCE, 23, 8) X(DT_STRING_REF, 24, -1) X(DT_DUAL, 25, 5) X(DT_VARIANT, 26, 8) \
  X(DT_BF16, 27, 2) X(DT_UNDEFINED, 28, -1) X(DT_INT4, 29, 1004) X(DT_UINT1, 30, 1001) X(DT_INT2, 31, 1002) \
  X(DT_UINT2, 32, 1002) X(DT_COMPLEX32, 33, 4) X(DT_HIFLOAT8, 34, 1) X(DT_FLOAT8_E5M2, 35, 1) \
  X(DT_FLOAT8_E4M3FN, 36, 1) X(DT_FLOAT8_E8M0, 37, 1) X(DT_FLOAT6_E3M2, 38, 1006) X(DT_FLOAT6_E2M3, 39, 1006) \
  X(DT_FLOAT4_E2M1, 40, 1004) X(DT_FLOAT4_E1M2, 41, 1004) X(DT_HIFLOAT4, 42, 1004) X(DT_MAX, 43, -1)

#define TILECALC_FORMATS(X) \
  X(FORMAT_NCHW, 0) X(FORMAT_NHWC, 1) X(FORMAT_ND, 2) X(FORMAT_NC1HWC0, 3) X(FORMAT_FRACTAL_Z, 4) \
  X(FORMAT_NC1HWC0_C04, 12) X(FORMAT_FRACTAL_Z_C04, 13) X(FORMAT_CHWN, 14) X(FORMAT_HWCN, 16) X(FORMAT_MD, 26) X(FORMAT_C1HWNCoC0, 25) \
  X(FORMAT_NDHWC, 27) X(FORMAT_FRACTAL_NZ, 29) X(FORMAT_NCDHW, 30) X(FORMAT_DHWCN, 31) X(FORMAT_NDC1HWC0, 32) \
  X(FORMAT_FRACTAL_Z_3D, 33) X(FORMAT_NC, 35) X(FORMAT_DHWNC, 36) X(FORMAT_RESERVED, 40) X(FORMAT_ALL, 41) \
  X(FORMAT_NULL, 42) X(FORMAT_NCL, 47) X(FORMAT_FRACTAL_NZ_C0_16, 50) X(FORMAT_FRACTAL_NZ_C0_32, 51) \
  X(FORMAT_FRACTAL_NZ_C0_2, 52) X(FORMAT_FRACTAL_NZ_C0_4, 53) X(FORMAT_FRACTAL_NZ_C0_8, 54) X(FORMAT_END, 55) \
  X(FORMAT_MAX, 255)
// clang-format on

#define TILECALC_TYPE_ENUMERATOR(name, number, size) name = (number),
#define TILECALC_FORMAT_ENUMERATOR(name, number) name = (number),
#define TILECALC_C_TYPE_ENUMERATOR(name, number, size) C_##name = (number),
#define TILECALC_C_FORMAT_ENUMERATOR(name, number) C_##name = (number),

#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY

enum C_DataType { TILECALC_DATA_TYPES(TILECALC_C_TYPE_ENUMERATOR) };
enum C_Format { TILECALC_FORMATS(TILECALC_C_FORMAT_ENUMERATOR) };

namespace ge {

using graphStatus = uint32_t;
using Status = uint32_t;
using char_t = char;
using float32_t = float;
using float64_t = double;

constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = 50331644;
constexpr graphStatus GRAPH_NULL_PTR = 50331538;
constexpr Status SUCCESS = GRAPH_SUCCESS;
constexpr Status FAILED = GRAPH_FAILED;

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
inline const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
inline const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};

enum DataType { TILECALC_DATA_TYPES(TILECALC_TYPE_ENUMERATOR) };
enum Format { TILECALC_FORMATS(TILECALC_FORMAT_ENUMERATOR) };

constexpr int32_t kDataTypeSizeBitOffset = 1000;

int GetSizeByDataType(DataType type);

/// Returns the size of `count` elements, rounded up to whole bytes, or -1 if it cannot be computed.
int64_t GetSizeInBytes(int64_t count, DataType type);

const char* GetFormatName(Format format);
constexpr int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }

class AscendString {
 public:
  AscendString() = default;
  AscendString(const char* text) : text_(text != nullptr ? text : "") {}
  AscendString(const char* text, size_t length) : text_(text, length) {}

  const char* GetString() const { return text_.c_str(); }
  size_t GetLength() const { return text_.size(); }
  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator!=(const AscendString& other) const { return text_ != other.text_; }
  bool operator<(const AscendString& other) const { return text_ < other.text_; }

 private:
  std::string text_;
};

class TypeUtils {
 public:
  static bool GetDataTypeLength(DataType type, uint32_t& length);
  static std::string DataTypeToSerialString(DataType type);
  static std::string FormatToSerialString(Format format);
  static AscendString DataTypeToAscendString(DataType type);
  static AscendString FormatToAscendString(Format format);
};

template <class Left, class Right, class Product>
bool MulOverflow(Left left, Right right, Product& product) {
  return __builtin_mul_overflow(left, right, &product);
}

template <class Left, class Right, class Sum>
bool AddOverflow(Left left, Right right, Sum& sum) {
  return __builtin_add_overflow(left, right, &sum);
}

class Operator;

}  // namespace ge

template <>
struct std::hash<ge::AscendString> {
  size_t operator()(const ge::AscendString& text) const { return std::hash<std::string>()(text.GetString()); }
};

#endif
