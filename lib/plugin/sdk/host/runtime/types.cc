#include "tilecalc/types.h"

#include <cstring>

namespace ge {

int GetSizeByDataType(DataType type) {
#define TILECALC_SIZE(name, number, size) \
  if (type == (name)) return (size);
  TILECALC_DATA_TYPES(TILECALC_SIZE)
  return -1;
}

int64_t GetSizeInBytes(int64_t count, DataType type) {
  const int size = GetSizeByDataType(type);
  const bool is_in_bits = size > kDataTypeSizeBitOffset;
  int64_t total = 0;
  if (count < 0 || size < 0 || MulOverflow(count, is_in_bits ? size - kDataTypeSizeBitOffset : size, total)) return -1;
  return is_in_bits ? (total / 8) + (total % 8 != 0 ? 1 : 0) : total;
}

const char* GetFormatName(Format format) {
#define TILECALC_FORMAT_NAME(name, number) \
  if (GetPrimaryFormat(format) == (name)) return &#name[std::strlen("FORMAT_")];
  TILECALC_FORMATS(TILECALC_FORMAT_NAME)
  return "RESERVED";
}

bool TypeUtils::GetDataTypeLength(DataType type, uint32_t& length) {
  const int size = type == DT_STRING || type == DT_STRING_REF ? 16 : GetSizeByDataType(type);
  if (size >= 0) length = size;
  return size >= 0;
}

std::string TypeUtils::DataTypeToSerialString(DataType type) {
  if (type == DT_BF16) return "DT_BFLOAT16";
#define TILECALC_TYPE_NAME(name, number, size) \
  if (type == (name)) return #name;
  TILECALC_DATA_TYPES(TILECALC_TYPE_NAME)
  return "UNDEFINED";
}

std::string TypeUtils::FormatToSerialString(Format format) { return GetFormatName(format); }
AscendString TypeUtils::DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
AscendString TypeUtils::FormatToAscendString(Format format) { return GetFormatName(format); }

}  // namespace ge
