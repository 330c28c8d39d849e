// A unit test as CANN's repositories write them, for `tilecalc import` to make cases of.

#include <gtest/gtest.h>

#include "tiling_case_executor.h"
#include "tiling_context_faker.h"

namespace {

struct RowNormCompileInfo {};

gert::TilingContextPara CallWith(const gert::StorageShape& shape) {
  static RowNormCompileInfo info;
  return {"RowNorm", {{shape, ge::DT_FLOAT, ge::FORMAT_ND}}, {{shape, ge::DT_FLOAT, ge::FORMAT_ND}}, &info, 48, 196608};
}

TEST(RowNormTiling, six_tiles) {
  ExecuteTestCase(CallWith({{64, 1000}, {64, 1000}}), ge::GRAPH_SUCCESS, 0, "1000 11 6 ");
}

TEST(RowNormTiling, no_matrix) { ExecuteTestCase(CallWith({{64}, {64}}), ge::GRAPH_FAILED); }

TEST(RowNormTiling, every_core) {
  TilingInfo info;
  ASSERT_TRUE(ExecuteTiling(CallWith({{4096, 1000}, {4096, 1000}}), info));
  EXPECT_EQ(info.blockNum, 48U);
  EXPECT_GT(info.tilingDataSize, 0U);
}

}  // namespace
