#include <cstdarg>

#include "expect.h"

#define EXPECT_DTYPE(NAME, number, size) \
  EXPECT(ge::DT_##NAME == (number) && +C_DT_##NAME == (number) && ge::GetSizeByDataType(ge::DT_##NAME) == (size))
#define EXPECT_FORMAT(NAME, number) EXPECT(ge::FORMAT_##NAME == (number) && +C_FORMAT_##NAME == (number))

namespace {

void CheckDataTypes() {
  EXPECT_DTYPE(INT8, 2, 1);
  EXPECT_DTYPE(UINT8, 4, 1);
  EXPECT_DTYPE(BOOL, 12, 1);
  EXPECT_DTYPE(DUAL_SUB_INT8, 14, 1);
  EXPECT_DTYPE(DUAL_SUB_UINT8, 15, 1);
  EXPECT_DTYPE(QINT8, 18, 1);
  EXPECT_DTYPE(QUINT8, 21, 1);
  EXPECT_DTYPE(HIFLOAT8, 34, 1);
  EXPECT_DTYPE(FLOAT8_E5M2, 35, 1);
  EXPECT_DTYPE(FLOAT8_E4M3FN, 36, 1);
  EXPECT_DTYPE(FLOAT8_E8M0, 37, 1);
  EXPECT_DTYPE(FLOAT16, 1, 2);
  EXPECT_DTYPE(INT16, 6, 2);
  EXPECT_DTYPE(UINT16, 7, 2);
  EXPECT_DTYPE(QINT16, 19, 2);
  EXPECT_DTYPE(QUINT16, 22, 2);
  EXPECT_DTYPE(BF16, 27, 2);
  EXPECT_DTYPE(FLOAT, 0, 4);
  EXPECT_DTYPE(INT32, 3, 4);
  EXPECT_DTYPE(UINT32, 8, 4);
  EXPECT_DTYPE(QINT32, 20, 4);
  EXPECT_DTYPE(COMPLEX32, 33, 4);
  EXPECT_DTYPE(INT64, 9, 8);
  EXPECT_DTYPE(UINT64, 10, 8);
  EXPECT_DTYPE(DOUBLE, 11, 8);
  EXPECT_DTYPE(COMPLEX64, 16, 8);
  EXPECT_DTYPE(RESOURCE, 23, 8);
  EXPECT_DTYPE(VARIANT, 26, 8);
  EXPECT_DTYPE(COMPLEX128, 17, 16);
  EXPECT_DTYPE(DUAL, 25, 5);
  EXPECT_DTYPE(INT4, 29, 1004);
  EXPECT_DTYPE(FLOAT4_E2M1, 40, 1004);
  EXPECT_DTYPE(FLOAT4_E1M2, 41, 1004);
  EXPECT_DTYPE(HIFLOAT4, 42, 1004);
  EXPECT_DTYPE(UINT1, 30, 1001);
  EXPECT_DTYPE(INT2, 31, 1002);
  EXPECT_DTYPE(UINT2, 32, 1002);
  EXPECT_DTYPE(FLOAT6_E3M2, 38, 1006);
  EXPECT_DTYPE(FLOAT6_E2M3, 39, 1006);
  EXPECT_DTYPE(STRING, 13, -1);
  EXPECT_DTYPE(STRING_REF, 24, -1);
  EXPECT_DTYPE(UNDEFINED, 28, -1);
  EXPECT_DTYPE(MAX, 43, -1);
}

void CheckFormats() {
  EXPECT_FORMAT(NCHW, 0);
  EXPECT_FORMAT(NHWC, 1);
  EXPECT_FORMAT(ND, 2);
  EXPECT_FORMAT(NC1HWC0, 3);
  EXPECT_FORMAT(FRACTAL_Z, 4);
  EXPECT_FORMAT(NC1HWC0_C04, 12);
  EXPECT_FORMAT(FRACTAL_Z_C04, 13);
  EXPECT_FORMAT(HWCN, 16);
  EXPECT_FORMAT(C1HWNCoC0, 25);
  EXPECT_FORMAT(NDHWC, 27);
  EXPECT_FORMAT(FRACTAL_NZ, 29);
  EXPECT_FORMAT(NCDHW, 30);
  EXPECT_FORMAT(DHWCN, 31);
  EXPECT_FORMAT(NDC1HWC0, 32);
  EXPECT_FORMAT(FRACTAL_Z_3D, 33);
  EXPECT_FORMAT(NC, 35);
  EXPECT_FORMAT(DHWNC, 36);
  EXPECT_FORMAT(RESERVED, 40);
  EXPECT_FORMAT(ALL, 41);
  EXPECT_FORMAT(NULL, 42);
  EXPECT_FORMAT(NCL, 47);
  EXPECT_FORMAT(FRACTAL_NZ_C0_16, 50);
  EXPECT_FORMAT(FRACTAL_NZ_C0_32, 51);
  EXPECT_FORMAT(FRACTAL_NZ_C0_2, 52);
  EXPECT_FORMAT(FRACTAL_NZ_C0_4, 53);
  EXPECT_FORMAT(FRACTAL_NZ_C0_8, 54);
  EXPECT_FORMAT(END, 55);
  EXPECT_FORMAT(MAX, 255);
}

int Print(char* target, size_t capacity, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(target, capacity, capacity - 1, format, arguments);
  va_end(arguments);
  return length;
}

void CheckSecureC() {
  char text[6] = {};
  EXPECT_TYPE(int, errno_t());
  EXPECT(EOK == 0 && memset_s(text, sizeof text, 'a', 2) == EOK && memcpy_s(text + 2, 4, "b", 2) == EOK);
  EXPECT(strcat_s(text, sizeof text, "cd") == EOK && std::string(text) == "aabcd");
  EXPECT(strcat_s(text, sizeof text, "too long") != EOK && memset_s(text, 1, 0, 2) != EOK &&
         memcpy_s(nullptr, 2, "b", 2) != EOK);
  EXPECT(Print(text, sizeof text, "%d", 123) == 3 && Print(text, sizeof text, "%d", 1234567) == -1);
}

}  // namespace

void CheckTypes() {
  using namespace ge;
  CheckDataTypes();
  CheckFormats();
  CheckSecureC();
  EXPECT_TYPE(uint32_t, graphStatus());
  EXPECT_TYPE(uint32_t, Status());
  EXPECT_TYPE(char, char_t());
  EXPECT_TYPE(float, float32_t());
  EXPECT_TYPE(Operator*, static_cast<ge::Operator*>(nullptr));
  EXPECT(GRAPH_SUCCESS == 0 && SUCCESS == 0 && GRAPH_FAILED == 0xFFFFFFFF && FAILED == 0xFFFFFFFF);
  EXPECT(GRAPH_PARAM_INVALID == 50331649 && GRAPH_PARAM_OUT_OF_RANGE == 50331644 && GRAPH_NULL_PTR == 50331538);
  EXPECT(UNKNOWN_DIM == -1 && UNKNOWN_DIM_NUM == -2 && UNKNOWN_RANK == std::vector<int64_t>{-2});
  EXPECT(kDataTypeSizeBitOffset == 1000 && GetSizeInBytes(3, DT_INT4) == 2 && GetSizeInBytes(3, DT_FLOAT) == 12 &&
         GetSizeInBytes(3, DT_UNDEFINED) == -1);
  uint32_t length = 0;
  EXPECT(TypeUtils::GetDataTypeLength(DT_STRING, length) && length == 16 &&
         !TypeUtils::GetDataTypeLength(DT_UNDEFINED, length));
  EXPECT(TypeUtils::DataTypeToSerialString(DT_BF16) == "DT_BFLOAT16" &&
         TypeUtils::FormatToSerialString(FORMAT_ND) == "ND");
  const AscendString name = TypeUtils::DataTypeToAscendString(DT_FLOAT);
  EXPECT(name == AscendString("DT_FLOAT") && name.GetLength() == 8 && std::string(name.GetString()) == "DT_FLOAT");
  EXPECT(name != TypeUtils::FormatToAscendString(FORMAT_NCHW) && name < AscendString("E"));
  EXPECT(std::string(GetFormatName(FORMAT_FRACTAL_NZ)) == "FRACTAL_NZ" && GetPrimaryFormat(0x1204) == 4);
  int32_t outcome = 0;
  EXPECT(MulOverflow(65536, 65536, outcome) && !AddOverflow(2, 3, outcome) && outcome == 5);
}

void CheckShapes() {
  gert::Shape shape;
  EXPECT(gert::Shape::kMaxDimNum == 25 && shape.IsScalar() && shape.GetShapeSize() == 1 && shape.GetDim(24) == 0);
  EXPECT(shape.AppendDim(2).AppendDim(3) == gert::Shape({2, 3}) && shape != gert::Shape({2}) && shape.GetDimNum() == 2);
  shape.SetDim(4, 9);
  EXPECT(shape.GetDimNum() == 4 && shape[4] == 9 && shape.GetDim(25) == gert::Shape::kInvalidDimValue);
  shape.SetDimNum(2);
  shape[0] = INT64_MAX;
  EXPECT(shape.GetShapeSize() == INT64_MIN);
  shape.SetScalar();
  EXPECT(shape.GetDimNum() == 0);
  EXPECT_TYPE(size_t, shape.GetDimNum());
  EXPECT_TYPE(int64_t, shape.GetDim(0));
  EXPECT_TYPE(int64_t, shape.GetShapeSize());

  const gert::StorageShape both({1, 2}, {3});
  EXPECT(both.GetOriginShape().GetDimNum() == 2 && both.GetShape()[1] == 2 && both.GetStorageShape()[0] == 3);
  EXPECT(both == gert::StorageShape({1, 2}, {3}) && both != gert::StorageShape({1, 2}, {4}));
  EXPECT_TYPE(const gert::Shape&, both.GetStorageShape());

  gert::Stride stride{4, 1};
  stride.SetStride(0, 8);
  EXPECT(stride.GetStride(0) == 8 && stride[1] == 1 && stride.GetDimNum() == 2);
}
