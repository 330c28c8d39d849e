// Tests that build each context themselves, and call the registered functions.

#include <gtest/gtest.h>

#include <thread>

#include "../../../op_host/scale.h"
#include "kernel_run_context_facker.h"
#include "test_cube_util.h"

namespace {

struct Row {
  std::string name;
  int64_t length;
  ge::DataType type;
  int32_t cores;  // replaces what was parsed, unless it is 0
  ge::graphStatus status;
  uint64_t key;
  std::string words;
};

/// Which words count depends on the key.
std::string Shown(const gert::TilingData& data, uint64_t key) {
  std::string text;
  for (size_t index = 0; index < data.GetDataSize() / sizeof(int32_t); ++index) {
    if (key == 10 || index != 1) text += std::to_string(static_cast<const int32_t*>(data.GetData())[index]) + " ";
  }
  return text;
}

void Try(const Row& row) {
  std::string json = R"({"hardware_info": {"UB_SIZE": 4096, "L1_SIZE": 8192, "CORE_NUM": 5}})";
  map<string, string> chip;
  map<string, string> core;
  map<string, string> intrinsics;
  GetPlatFormInfos(json.c_str(), chip, core, intrinsics);
  fe::PlatFormInfos platform;
  ASSERT_TRUE(platform.Init());
  platform.SetPlatformRes("SoCInfo", chip);
  platform.SetPlatformRes("AICoreSpec", core);

  const auto* functions = gert::OpImplRegistry::GetInstance().GetOpImpl("Scale");
  ASSERT_NE(functions, nullptr);
  ScaleCompileInfo info{};
  auto parse =
      gert::KernelRunContextFaker().KernelIONum(2, 1).Inputs({json.data(), &platform}).Outputs({&info}).Build();
  ASSERT_EQ(functions->tiling_parse(parse.GetContext<gert::KernelContext>()), ge::GRAPH_SUCCESS);
  if (row.cores != 0) info.cores = row.cores;

  gert::StorageShape shape = {{1, 1, row.length}, {row.length}};
  const auto data = gert::TilingData::CreateCap(256);
  auto holder = gert::TilingContextFaker()
                    .NodeIoNum(2, 1)
                    .InputShapes({&shape, nullptr})
                    .OutputShapes({&shape})
                    .NodeInputTd(0, row.type, ge::FORMAT_NHWC, ge::FORMAT_ND)
                    .NodeOutputTd(0, row.type, ge::FORMAT_ND, ge::FORMAT_ND)
                    .NodeAttrs({{"factor", Ops::NN::AnyValue::CreateFrom<float>(0)}})
                    .CompileInfo(&info)
                    .PlatformInfo(&platform)
                    .TilingData(data.get())
                    .Build();
  auto* context = holder.GetContext<gert::TilingContext>();
  ASSERT_EQ(functions->tiling(context), row.status);
  if (row.status != ge::GRAPH_SUCCESS) return;
  const uint64_t key = context->GetTilingKey();
  const std::string words = Shown(*context->GetRawTilingData(), key);
  ASSERT_EQ(key, row.key) << "of " << row.name;
  ASSERT_EQ(static_cast<int>(context->GetBlockDim()), row.cores != 0 ? row.cores : 5);
  ASSERT_EQ(words, row.words);
}

class Scale : public testing::TestWithParam<Row> {};

TEST_P(Scale, row) { Try(GetParam()); }

INSTANTIATE_TEST_SUITE_P(
    Rows, Scale,
    testing::Values(Row{"small", 8, ge::DT_FLOAT, 0, ge::GRAPH_SUCCESS, 10, "8 0 3 4096 0 16777216 "},
                    Row{"large", 300, ge::DT_FLOAT, 2, ge::GRAPH_SUCCESS, 11, "300 3 4096 0 16777216 "},
                    Row{"half", 8, ge::DT_FLOAT16, 0, ge::GRAPH_FAILED, 0, ""}),
    [](const auto& info) { return info.param.name; });

TEST(Threads, rows) {
  std::thread first(Try, Row{"", 1, ge::DT_INT8, 0, ge::GRAPH_PARAM_INVALID, 0, ""});
  std::thread second(Try, Row{"", 2, ge::DT_FLOAT, 0, ge::GRAPH_SUCCESS, 10, "2 0 3 4096 0 16777216 "});
  first.join();
  second.join();
}

}  // namespace
