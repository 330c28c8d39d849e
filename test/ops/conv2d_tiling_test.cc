#include <tuple>

#include "lib/base/format.h"
#include "lib/base/json/write.h"
#include "lib/formats/results/result_json.h"
#include "ops/conv2d/blocks.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

Trial convolution(std::string_view shorthand) { return Trial(fmt::format("Conv2d {}", shorthand)); }

/// The values at these keys of the result, between spaces.
std::string values_of(const Trial& trial, std::string_view keys, std::string_view prefix = "") {
  const json::Value result = result_json(trial.request, trial.result, nullptr, nullptr);
  std::vector<std::string> values;
  for (const std::string_view key : split(keys, " ")) {
    const json::Value* value = result.find_path(fmt::format("{}{}", prefix, key));
    values.push_back(value != nullptr ? json::to_bare_text(*value) : "absent");
  }
  return join(values, " ");
}

TEST_CASE("the model plan of Conv2d gives the four worked examples") {
  const auto [shorthand, summary, fields] = GENERATE(table<std::string, std::string, std::string>({
      {"x=8x3x224x224:fp16 weight=64x3x7x7 bias=64 stride=2 padding=3", "m_mode 100 24",
       "8 1 1 3 64 1 256 49 8 93184 0 128"},
      {"x=1x64x4320x7680:bf16 weight=64x64x3x3 padding=1", "hw_mode 11 24", "1 1 24 1 64 1 256 36 8 99072 0 0"},
      {"x=8x3x224x224:fp16 weight=768x3x32x32 stride=32 platform=Ascend950PR_9599", "dma_mode 2 32",
       "8 1 1 4 128 1 16 113 16 57856 462848 0"},
      {"x=2x64x16x16:fp32 weight=64x32x4x4 transposed=1 stride=2 padding=1 platform=Ascend950PR_9599", "m_mode 1020 32",
       "2 1 1 16 32 1 64 128 32 55552 131072 0"},
  }));
  const Trial trial = convolution(shorthand);
  CHECK(values_of(trial, "source strategy tiling_key block_dim") == "model " + summary);
  CHECK(values_of(trial, "batchDim nDim hDim wDim nL1 hL1 wL1 kL1 kL0 aL1Bytes bL1Bytes biasL1Bytes", "tiling_data.") ==
        fields);
}

TEST_CASE("each hazard of Conv2d that CANN survives gives its path and its warning") {
  const std::string view = "x=2x16x8x8:fp16:strides=16,1,256,32 weight=16x16x3x3 platform=Ascend950PR_9599";
  const auto [shorthand, summary, codes] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"x=1x16x4x4097:fp16 weight=16x16x3x3 +l1_size=1048576", "split_w hw_mode", "l1_size_ignored"},
      {"x=1x16x4x4096:fp16 weight=16x16x3x3 +l1_size=262144", "direct hw_mode", "l1_size_ignored"},
      {"x=1x16x4x4096:fp16 weight=16x16x3x3", "direct hw_mode", ""},
      {"x=1x16x4x8192:fp16 weight=16x16x2x2 stride=3,1", "split_w hw_mode", ""},
      {view + " +ub_size=4096", "discontinuous m_mode", "ub_underflow"},
      {view + " +ub_size=8192", "direct m_mode", ""},
      {view + " +ub_size=8704", "discontinuous m_mode", ""},
      {view + " +l1_size=4096", "direct dma_mode", ""},
      {"x=319x3x224x224:fp16 weight=768x3x32x32 stride=32 platform=950", "direct dma_mode", ""},
      {"x=1x16x4x4097:fp16 weight=16x16x3x3 transposed=1", "transposed hw_mode", "padding_overread"},
      {"x=1x1x1x8:fp16 weight=1x1x1x257 transposed=1 padding=0,1", "transposed m_mode", ""},
      {"x=1x16x8x8:fp16:strides=16,1,128,16 weight=16x16x3x3 platform=950", "discontinuous m_mode", ""},
      {"x=1x16x8x8:fp16:strides=1024,1,128,16 weight=16x16x3x3 platform=950", "direct m_mode", ""},
      {"x=0x16x8x8:fp16 weight=16x16x3x3 platform=950", "empty none", ""},
      {view + " +l1_size=1000", "direct none", "no_model_plan"},
      {view + " +l0c_size=1000", "discontinuous none", "no_model_plan"},
      {view + " +cube_cores=0", "discontinuous none", "no_model_plan"},
  }));
  CAPTURE(shorthand);
  const Trial trial = convolution(shorthand);
  CHECK(values_of(trial, "status route.path strategy") == "ok " + summary);
  CHECK(codes_of(trial.result.warnings) == codes);
}

TEST_CASE("Conv2d is rejected with the rule, and says where CANN would crash") {
  const auto [shorthand, reason] = GENERATE(table<std::string, std::string>({
      {"x=1x16x8x2:fp16 weight=16x16x3x3 platform=950", "the window's width is 3"},
      {"x=1x16x8x8:hifloat8 weight=16x16x3x3 platform=950", "x is hifloat8"},
      {"x=320x3x224x224:fp16 weight=768x3x32x32 stride=32 platform=950", "CANN crashes"},
      {"x=1x1x1x4097:fp16 weight=1x1x1x1 transposed=1 padding=0,0,0,0", "CANN crashes"},
      {"x=1x16x4x4097:fp16 weight=16x16x3x3 transposed=1 padding=0,0,0,0", "cannot transpose"},
      {"x=1x1x1x8:fp16 weight=1x1x1x257 transposed=1 padding=0,0,1,1", "forward pad of 256"},
      {"x=1x256x288x80:bf16 weight=256x256x3x3 padding=1 platform=310B1", "lacks that kernel"},
      {"x=1x1x4x4 weight=1x1x1x1 padding=-1", "padding holds -1"},
      {"x=1x1x4x4:strides=1,1,-4,1 weight=1x1x1x1", "a stride of -4"},
      {"x=1x1x4x4:strides=4,1 weight=1x1x1x1", "strides have length 2"},
      {"x=1x1x4x4:offset=-1 weight=1x1x1x1", "offset -1"},
      {"x=0x1x2147483647x2147483647 weight=1x1x1x1", "2^40"},
      {"x=1x1x2147483647x1 weight=1x1x1x1 transposed=1 stride=2147483647", "y has shape"},
  }));
  CAPTURE(shorthand);
  const Trial trial = convolution(shorthand);
  CHECK(!trial.result.accepted());
  CHECK_THAT(trial.result.reason.text(), has_text(reason));
}

TEST_CASE("the workspace of Conv2d holds a copy of each input that is converted or made dense") {
  const auto [shorthand, copies] = GENERATE(table<std::string, int64_t>({
      {"x=2x16x8x8:fp16 weight=16x16x3x3 bias=16", 0},
      {"x=2x16x8x8:fp16 weight=16x16x3x3 bias=16:fp32", 512},
      {"x=2x16x8x8:fp16 weight=16x16x3x3:fp32", 8192},
      {"x=2x16x8x8:fp16:strides=16,1,256,32 weight=16x16x3x3", 4096},
      {"x=2x16x8x8:fp16:strides=16,1,256,32 weight=16x16x3x3 platform=950", 0},
      {"x=1x16x8x8:fp16:strides=7,64,8,1:offset=5 weight=16x16x3x3:strides=0,9,3,1", 4608},
  }));
  CHECK(convolution(shorthand).plan().workspace_size == (16 << 20) + copies);
}

TEST_CASE("the blocks of Conv2d are the best of all counts") {
  Random random(6);
  for (int round = 0; round < 200; ++round) {
    const conv2d::BlockAxes<int64_t> extents{random.extent(50), random.extent(50), random.extent(50),
                                             random.extent(50)};
    const int64_t cores = random.extent(40);
    const auto rank = [&](int64_t pairs, int64_t channels, int64_t rows, int64_t columns) {
      return std::tuple(ceil_div(extents.pairs, pairs) * ceil_div(extents.channels, channels) *
                            ceil_div(extents.rows, rows) * ceil_div(extents.columns, columns),
                        pairs * channels * rows * columns, -pairs, -rows, -columns);
    };
    auto best = rank(1, 1, 1, 1);
    for (int64_t pairs = 1; pairs <= cores; ++pairs) {
      for (int64_t channels = 1; channels <= cores / pairs; ++channels) {
        for (int64_t rows = 1; rows <= cores / pairs / channels; ++rows) {
          for (int64_t columns = 1; columns <= cores / pairs / channels / rows; ++columns) {
            best = std::min(best, rank(pairs, channels, rows, columns));
          }
        }
      }
    }
    const auto blocks = conv2d::choose_blocks(extents, cores);
    REQUIRE((rank(blocks.pairs.outer, blocks.channels.outer, blocks.rows.outer, blocks.columns.outer) == best));
  }
}

TEST_CASE("a result without a plan has a route and no tiling, and runs only if it is empty") {
  const Trial empty = convolution("x=0x16x8x8:fp16 weight=16x16x3x3");
  CHECK(values_of(empty, "source tiling_key block_dim workspace_size tiling_data outputs.y.shape") ==
        "model absent absent absent absent [0,16,6,6]");
  CHECK(empty.run().passed());
  const RunReport unplanned = convolution("x=1x16x8x8:fp16 weight=16x16x3x3 +l0c_size=0")
                                  .run(1, {.policy = {.strict = false, .allowed = {Hazard::kNoModelPlan}}});
  CHECK_THAT(failures_of(unplanned), has_text("no_model_plan"));
  CHECK(unplanned.outputs.empty());
}

TEST_CASE("a recorded Conv2d whose format is no order of N, C, H and W is skipped, and costs no other row") {
  const std::string format = GENERATE("NCL", "FORMAT_NULL");
  const Sandbox box;
  box.write("cases.csv", fmt::format("testcase_name,op_name,input_shapes,input_dtypes,input_formats\n"
                                     "odd,conv2dv2,\"[[1, 4, 8, 8], [4, 4, 3, 3]]\",half,{}\n"
                                     "last,round,[[8]],half,\n",
                                     format));
  const Outcome outcome = box.run("tilecalc import cases.csv");
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.out, has_text(R"({"name":"last")"));
  CHECK_THAT(outcome.err, has_text("x is not in NCHW, NHWC or HWCN"));
}

TEST_CASE("a failed check of a view gives a command that reproduces it") {
  const Sandbox box;
  const std::string line =
      R"({"op": "Conv2d", "platform": "950", "inputs": {"weight": {"shape": [16, 16, 3, 3], "dtype": "fp16"}, )"
      R"("x": {"shape": [2, 16, 8, 8], "dtype": "fp16", "strides": [16, 1, 256, 32]}}, "expect": {"route": {"path": "direct"}}})";
  CHECK(box.output_of(fmt::format(
            R"sh(eval "$(echo '{}' | tilecalc check - | sed -n 's/ *reproduce: //p') --get route.path")sh", line)) ==
        "discontinuous\n");
}

}  // namespace
}  // namespace tilecalc::test
