#include "test/support/catch.h"
#include "test/support/sandbox.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

/// In NCHW unless the shorthand gives a format. Inference writes all three outputs.
Trial trial_of(std::string_view shorthand) {
  return Trial(fmt::format("BatchNormGrad data_format=NCHW output_mask=1,1,1 {}", shorthand));
}

TEST_CASE("BatchNormGrad warns of each hazard, with the numbers") {
  const auto [shorthand, strategy, codes, text] = GENERATE(table<std::string, std::string, std::string, std::string>({
      // On a built-in part.
      {"x=1153,2,1,6329", "rar_split_core_r1", "ub_overflow", "254016 bytes"},
      {"x=1,1,1,5265", "rar_full_load", "ub_overflow", "254080 bytes"},
      {"x=3,1,1,7689", "rar_recompute", "ub_overflow", "254272 bytes"},
      {"x=7689,2,1,2 is_training=0", "infer", "ub_overflow", "'sums' reserves 254208 bytes"},
      {"x=1,245,1,2 is_training=0", "infer", "ub_overflow", "'dx' reserves 254848 bytes"},
      {"x=1025,1,1,129:fp16:NHWC", "ra_split_r", "unwritten_output", "stale from channel 128"},
      {"x=2,8,1,1", "ra_full_load", "integer_wrap", "r1 is 2"},
      {"x=1,8,1,1", "ra_full_load", "integer_wrap", "r1 is 1"},
      // On a changed platform.
      {"x=958,240,1,1 +ub_size=98304", "ra_recompute", "ub_overflow", "103936 bytes"},
      {"x=7809,128,1,1:fp16 +vector_cores=128", "ra_split_r", "ub_overflow", "'merge' reserves 256000 bytes"},
      {"x=1025,128,1,1:fp16 +ub_size=135680", "ra_split_r", "ub_overflow", "'sums' reserves 136192 bytes"},
      {"x=957,8,1,1 +ub_size=196608", "ra_full_load", "unwritten_output", "mainALoopFactor is 0"},
      {"x=957,8,1,1 +block_size=64", "ra_full_load", "unwritten_output", "mainALoopFactor is 0"},
      {"x=1,2,1,1:fp16 is_training=0 +ub_size=32768", "infer_channel_last", "unwritten_output", "nothing is written"},
      {"x=1,2,1,46179 +ub_size=253968", "rar_recompute", "wrong_result", "ubRDimTailTail is -1"},
      {"x=1,2,1,20000 +block_size=128", "rar_recompute", "ub_overflow", "254208 bytes"},
      {"x=1,2,1,1024 +ub_size=4096", "rar_recompute", "integer_wrap ub_overflow", "23488 bytes"},
      {"x=1,2,1,1024 +ub_size=4096", "rar_recompute", "integer_wrap ub_overflow", "tailBinAddTilingData is undefined"},
      {"x=2,2,1,130832 +ub_size=4MiB", "rar_recompute", "integer_wrap ub_overflow", "is undefined"},
      {"x=8,2,1,1024 +vector_cores=8 +ub_size=2048", "rar_split_core_r1", "integer_wrap unwritten_output",
       "aInnerStg0 is 0"},
      {"x=3901,975,1,16 +vector_cores=3900", "rar_split_core_r1", "out_of_bounds", "partial sums of dgamma"},
      {"x=4,8,1,1 is_training=0 +block_size=64", "infer_channel_last", "block_size_ignored", "64"},
  }));
  CAPTURE(shorthand);
  Trial trial = trial_of(shorthand);
  CHECK(trial.plan().strategy->name == strategy);
  CHECK(codes_of(trial.result.warnings) == codes);
  CHECK_THAT(messages_of(trial.result.warnings), has_text(text));
}

TEST_CASE("BatchNormGrad gives no warning next to a hazard") {
  const std::string shorthand = GENERATE("x=1152,2,1,6329", "x=1,1,1,5264", "x=1025,1,1,128:fp16:NHWC",
                                         "x=1025,1,1,137:fp16:NHWC", "x=3,8,1,1", "x=957,8,1,1", "x=1,2,1,46179",
                                         "x=1,2,1,9001",  // an odd chunk that is never halved
                                         "x=958,240,1,1 +ub_size=103936", "x=256,8,56,56");
  CAPTURE(shorthand);
  Trial trial = trial_of(shorthand);
  REQUIRE_NOTHROW(trial.plan());
  CHECK(messages_of(trial.result.warnings).empty());
}

TEST_CASE("a stage of BatchNormGrad that the mask turns off cannot overflow") {
  const std::string start = "BatchNormGrad x=7689,2,1,2:NCHW is_training=0 output_mask=";
  CHECK(codes_of(Trial(start + "1,0,0").result.warnings).empty());
  CHECK(codes_of(Trial(start + "0,0,1").result.warnings) == "ub_overflow");
}

TEST_CASE("BatchNormGrad's rejections give the rule and the values") {
  const auto [shorthand, reason] = GENERATE(table<std::string, std::string>({
      {"x=2,3,4,5 platform=910B1", "the soc is Ascend910B"},
      {"x=2,3,4,5 +vector_cores=0", "0 vector cores"},
      {"x=2,3,4,5:int32", "y_backprop is int32"},
      {"x=2,3,4,5:ND", "format ND"},
      {"x=2,3,4", "shape [2, 3, 4], and format NCHW needs rank 4"},
      {"x=2,3,0,5", "[2, 3, 0, 5]"},
      {"x=2,3,4,5 y_backprop=2,3,5,4", "x has shape [2, 3, 4, 5] and y_backprop [2, 3, 5, 4]"},
      {"x=2,3,4,5:fp16 y_backprop=2,3,4,5:bf16", "x is float16 and y_backprop bfloat16"},
      {"x=2,3,4,5:NCHW y_backprop=2,3,4,5:NHWC", "x has format NCHW and y_backprop NHWC"},
      {"x=2,3,4,5 scale=5", "scale has shape [5], and y_backprop of shape [2, 3, 4, 5] and format NCHW needs [3]"},
      {"x=2,3,4,5 reserve_space_1=3:fp16", "reserve_space_1 is float16"},
      {"x=2,3,4,5 x_backprop=2,3,4,6", "x_backprop is given shape [2, 3, 4, 6], and the inputs make it [2, 3, 4, 5]"},
      {"x=2,1,4,5 offset_backprop=[]", "offset_backprop has shape []"},
      {"x=1,2,4294967296,4294967296", "2^56"},
      // Where CANN's tiling divides by zero, or is undefined.
      {"x=7697,2,1,2 is_training=0 +ub_size=254016", "ubRDimLoopNum is undefined"},
      {"x=7681,2,1,2 is_training=0 +block_size=256", "ubRDimLoopNum is undefined"},
      {"x=1,2,1,2 is_training=0 +ub_size=1024", "UB has 1024"},
      {"x=1,2,1,1 is_training=0 +ub_size=1024", "UB has 1024"},
      {"x=1,2,1,1024 +ub_size=7680", "UB has 7680"},
      {"x=2000,8,1,1 +block_size=512", "ra_split_r needs"},
  }));
  CAPTURE(shorthand);
  const Trial trial = trial_of(shorthand);
  CHECK_FALSE(trial.result.plan);
  CHECK_THAT(trial.result.reason.text(), has_text(reason));
}

TEST_CASE("each strategy of BatchNormGrad that declines keeps its numbers") {
  const Trial trial = trial_of("x=32,64,56,56:fp16");
  std::string reasons;
  for (const auto& [strategy, reason] : trial.result.declined) {
    reasons += fmt::format("{}: {}\n", strategy, reason.text());
  }
  CHECK(trial.result.declined.size() == 7);
  CHECK_THAT(reasons, has_text("rar_split_core_r1: 64 channels exceed a quarter of 72 cores\n"));
  CHECK_THAT(reasons, has_text("rar_full_load: one channel of 100352 values needs"));
}

TEST_CASE("BatchNormGrad in shorthand needs only x and where its channels are") {
  const Sandbox box;
  const std::string keys = " --get outputs.x_backprop.dtype,outputs.scale_backprop.shape";
  CHECK(box.output_of("tilecalc tile BatchNormGrad x=2,3,4,5:bf16:NCHW" + keys) == "bfloat16\t[3]\n");
  CHECK(box.output_of("tilecalc tile BatchNormGrad y_backprop=2,3,4,5,6 data_format=ndhwc" + keys) == "float32\t[6]\n");
  const Outcome outcome = box.run("tilecalc tile BatchNormGrad x=2,3,4,5");
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text("data_format"));
}

TEST_CASE("the command that check offers for BatchNormGrad fills in nothing that the case lacks") {
  const auto [dy_format, x_format, more, is_short] = GENERATE(table<std::string, std::string, std::string, bool>({
      {R"(, "format": "NHWC")", R"(, "format": "NHWC")", R"(, "reserve_space_2": {"shape": [5], "dtype": "fp32"})",
       true},
      {R"(, "format": "NHWC")", R"(, "format": "NHWC")", "", false},
      {"", "", R"(, "reserve_space_2": {"shape": [5], "dtype": "fp32"})", false},
      {"", R"(, "format": "NCHW")", R"(, "reserve_space_2": {"shape": [5], "dtype": "fp32"})", false},
  }));
  const Sandbox box;
  box.write("case.json",
            fmt::format(R"({{"op": "BatchNormGrad", "expect": {{"block_dim": 0}}, "attrs": {{"output_mask": []}},
                            "inputs": {{"y_backprop": {{"shape": [2, 3, 4, 5], "dtype": "fp16"{}}},
                                        "x": {{"shape": [2, 3, 4, 5], "dtype": "fp16"{}}},
                                        "scale": {{"shape": [5], "dtype": "fp32"}},
                                        "reserve_space_1": {{"shape": [5], "dtype": "fp32"}}{}}}}})",
                        dy_format, x_format, more));
  const std::string command = box.run("tilecalc check case.json | sed -n 's/^  reproduce: //p' | tr -d '\\n'").out;
  const std::string keys = " --get status,reason,tiling_bytes || true";
  CAPTURE(command);
  CHECK(command.starts_with("tilecalc tile BatchNormGrad x=2x3x4x5:float16:NHWC output_mask= -p") == is_short);
  CHECK(box.output_of(command + keys) == box.output_of("tilecalc tile case.json" + keys));
}

}  // namespace
}  // namespace tilecalc::test
