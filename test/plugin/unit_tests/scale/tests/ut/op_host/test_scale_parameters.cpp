// Tests that describe each call with a `TilingContextPara`.

#include <gtest/gtest.h>

#include "../../../op_host/scale.h"
#include "tiling_case_executor.h"

namespace {

using Para = gert::TilingContextPara;

Para::TensorDescription Row(int64_t length, ge::DataType type = ge::DT_FLOAT) {
  return {{{length}, {length}}, type, ge::FORMAT_ND};
}

Para::OpAttr Factor() { return {"scale", Ops::Math::AnyValue::CreateFrom<float>(2)}; }

class Scale : public testing::Test {
 protected:
  ScaleCompileInfo info_{7, 1};
  Para para_{"Scale", {Row(8)}, {Row(8)}, {Factor()}, &info_};
};

TEST_F(Scale, words) { ExecuteTestCase(para_, ge::GRAPH_SUCCESS, 10, "8 4294967297 144115189149597696 ", {512}); }

TEST_F(Scale, wrong_type) { ExecuteTestCase(Para("Scale", {Row(8, ge::DT_INT8)}, {Row(8)}, {Factor()}, &info_)); }

TEST_F(Scale, no_attribute) {
  TilingInfo tiling;
  const bool is_tiled = ExecuteTiling(Para("Scale", {Row(8)}, {Row(8)}, &info_), tiling);
  EXPECT_FALSE(is_tiled);
}

TEST_F(Scale, fields) {
  int32_t axis = -3;
  const Para para("Scale", {Row(200), {{{1}, {1}}, ge::DT_INT32, ge::FORMAT_ND, true, &axis}}, {Row(200)}, {Factor()},
                  {1, 0, 1}, {1}, &info_, "Ascend950", 56);
  TilingInfo tiling;
  ASSERT_TRUE(ExecuteTiling(para, tiling));
  ASSERT_EQ(tiling.tilingDataSize, sizeof(ScaleTilingData));
  const auto* data = reinterpret_cast<const ScaleTilingData*>(tiling.tilingData.get());
  EXPECT_EQ(7U, tiling.blockNum);
  EXPECT_GT(tiling.blockNum, 0U);
  EXPECT_EQ(tiling.workspaceSizes, std::vector<int64_t>{512});
  EXPECT_FLOAT_EQ(data->factor, 2);
  EXPECT_EQ(data->axis, -3);
  EXPECT_EQ(data->hasBias, 0);
  EXPECT_EQ(data->originRank % (data->ubSize * int64_t{64}), 1);  // not covered
  EXPECT_LE(data->ubSize, 1 << 30);                               // not covered
  EXPECT_EQ(data->elements, data->ubSize * 200);                  // not covered
}

TEST_F(Scale, two_calls) {
  TilingInfo small;
  TilingInfo large;
  ExecuteTiling(para_, small);
  ExecuteTiling(Para("Scale", {Row(101)}, {Row(101)}, {Factor()}, &info_), large);
  EXPECT_EQ(small.tilingKey, 10);
  EXPECT_EQ(large.tilingKey, 11);
  EXPECT_EQ(small.blockNum, large.blockNum);  // not covered
  const auto* data = reinterpret_cast<const ScaleTilingData*>(large.tilingData.get());
  if (data->originRank != data->ubSize) EXPECT_GT(data->elements, 0);  // not covered
  if (data->ubSize < data->elements) EXPECT_EQ(data->hasBias, 1);      // not covered
}

TEST_F(Scale, again) { ExecuteTestCase(Para("Scale", {Row(8, ge::DT_INT8)}, {Row(8)}, {Factor()}, &info_)); }

TEST_F(Scale, DISABLED_off) { ExecuteTestCase(para_); }

TEST_F(Scale, no_call) { EXPECT_EQ(sizeof(ScaleTilingData), 24U); }

TEST_F(Scale, crashes) { std::abort(); }

TEST_F(Scale, hangs) {
  while (para_.coreNum_ > 0) pause();
  EXPECT_EQ(para_.coreNum_, 0U);  // not reached
}

}  // namespace
