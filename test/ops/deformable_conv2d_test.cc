#include <cmath>

#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

using Values = std::vector<double>;

Trial deformable(std::string_view shorthand) { return Trial(fmt::format("DeformableConv2d {}", shorthand)); }

TEST_CASE("each hazard of DeformableConv2d gives its warning, with the numbers") {
  const auto [shorthand, codes, text] = GENERATE(table<std::string, std::string, std::string>({
      {"x=1x1x1x1 weight=1x1x1x1", "", ""},
      {"x=1x1x2x3 weight=2x1x2x1 groups=2", "out_of_bounds", "groups 2 does not divide inC 3"},
      {"x=1x1x1x2 weight=3x1x1x1 groups=2", "unwritten_output", "groups 2 does not divide outC 3"},
      {"x=1x1x1x3 weight=1x1x1x3 deformable_groups=2", "unwritten_output", "from 2 on are never sampled"},
      {"x=1x1x1x1 weight=1x1x1x1 modulated=false", "wrong_result", "applies the mask"},
      {"x=1x2x2x1 weight=1x3x3x1 stride=2", "wrong_result", "exceeds the padded height by 1"},
      {"x=0x1x1x1 weight=1x1x1x1", "", ""},
      {"x=1x0x0x1 weight=1x1x1x1 padding=1", "", ""},
      {"x=1x1x16777217x1 weight=1x1x1x1", "", ""},
      {"x=1x1x16777218x1 weight=1x1x1x1", "wrong_result", "reach 16777217"},
      {"x=1x1x1x1 weight=1x1x1x1 padding=0,0,0,4294967296", "integer_wrap wrong_result",
       "N is 4294967297 and wraps to 1"},
      {"x=4611686018427387904x1x1x1 weight=1x1x1x1", "integer_wrap", "wraps at 2^64"},
      {"x=1x1x1x1 weight=1x1x1x1 +ub_size=131072", "ub_overflow", "186368 bytes"},
      {"x=1x1x256x256 weight=256x3x3x256 padding=1 +l1_size=131072", "l1_overflow", "458752 bytes"},
      {"x=1x1x256x256 weight=256x3x3x256 padding=1 +l0c_size=4096", "l0_overflow", "of L0C"},
      {"x=1x48x1x1 weight=1x1x1x1 +vector_cores=24", "missing_cores", "vector_cores to be 48, and it is 24"},
  }));
  CAPTURE(shorthand);
  const Trial trial = deformable(shorthand);
  REQUIRE(trial.result.accepted());
  CHECK(codes_of(trial.result.warnings) == codes);
  CHECK_THAT(messages_of(trial.result.warnings), has_text(text));
}

TEST_CASE("a run of DeformableConv2d meets the hazard that the tiling warned of") {
  const auto [shorthand, failure] = GENERATE(table<std::string, std::string>({
      {"x=1x1x2x3 weight=2x1x2x1 groups=2", "out_of_bounds"},
      {"x=1x1x1x2 weight=3x1x1x1 groups=2", "no core writes 1 of the 3 elements of out"},
      {"x=1x1x1x3 weight=1x1x1x3 deformable_groups=2", "no core writes 1 of the 3 elements of deform_out"},
      {"x=1x1x1x3 weight=1x1x1x3 deformable_groups=5", "no core writes 3 of the 3 elements of deform_out"},
      {"x=1x8x8x1 weight=1x1x1x1 modulated=false", "values differ"},
      {"x=1x48x1x1 weight=1x1x1x1 +vector_cores=24", "missing_cores"},
  }));
  CHECK_THAT(failures_of(deformable(shorthand).run()), has_text(failure));
}

TEST_CASE("DeformableConv2d is rejected with the rule and the values") {
  const auto [shorthand, reason] = GENERATE(table<std::string, std::string>({
      {"x=1x1x1x1 weight=1x1x1x1 groups=0", "groups is 0, and CANN crashes"},
      {"x=1x1x1x1 weight=1x1x1x1 deformable_groups=0", "deformable_groups is 0, and CANN crashes"},
      {"x=1x1x1x1 weight=1x3x3x1", "the output's height is -1"},
      {"x=1x4x4x1 weight=1x3x3x1 offset=1x2x2x18", "it must be [1, 2, 2, 27]"},
      {"x=1x4x4x1 weight=1x3x3x1 stride=1,1,1", "stride has length 3"},
      {"x=1x4x4x1 weight=1x3x3x1 padding=9223372036854775807", "overflows 64 bits"},
      {"x=1x4x4x1 weight=1x3x3x1 dilation=9223372036854775807", "overflows 64 bits"},
      {"x=4x4x1 weight=1x3x3x1", "x has shape [4, 4, 1]"},
      {"x=1x1x1x1 weight=1x1x1x1 platform=950", "the soc is Ascend950"},
  }));
  const Trial trial = deformable(shorthand);
  CHECK(!trial.result.accepted());
  CHECK_THAT(trial.result.reason.text(), has_text(reason));
}

TEST_CASE("shorthand fills in DeformableConv2d's offset and attributes, and JSON does not") {
  const Sandbox box;
  CHECK(box.output_of(
            "tilecalc tile DeformableConv2d x=1x9x9x4:fp16 weight=2x3x2x2 groups=2 stride=2,1 padding=1x0 dilation=2 "
            "--get outputs.out.shape,outputs.out.dtype,tiling_data.padTop,tiling_data.padLeft") ==
        "[1,4,2,7]\tfloat16\t1\t0\n");
  const std::string tensor = R"({"shape": [1, 1, 1, 1], "dtype": "fp32"})";
  const std::string line =
      fmt::format(R"({{"op": "DeformableConv2d", "inputs": {{"x": {0}, "weight": {0}, "offset": {0}}}}})", tensor);
  CHECK_THAT(box.run(fmt::format("echo '{}' | tilecalc tile -", line)).out,
             has_text("the required attributes kernel_size, stride, padding are missing"));
}

TEST_CASE("a format that DeformableConv2d ignores is listed as assumed") {
  const Sandbox box;
  const std::string_view command =
      "tilecalc tile DeformableConv2d weight=4x1x1x4 -p 910B1 --get assumed x=1x4x4x4:fp16";
  CHECK_THAT(box.output_of(fmt::format("{}:NCHW", command)),
             has_text("x has format NCHW, which this operator ignores"));
  CHECK(box.output_of(fmt::format("{}:NHWC", command)) == "\n");
}

TEST_CASE("a workspace of 2^63 bytes or more is unsigned, and then wraps") {
  const Sandbox box;
  const auto size_for = [&](std::string_view batch) {
    return box.output_of(
        fmt::format("tilecalc tile DeformableConv2d x={}x1x1x1 weight=1x1x1x1 --get workspace_size", batch));
  };
  CHECK(size_for("2305843009213693952") == "9223372036871553024\n");
  CHECK(size_for("4611686018427387904") == "16777216\n");
}

TEST_CASE("offset holds the column shift, then the row shift, then the mask") {
  const Values pixels = {1, 2, 30, 40};
  const auto sample_at = [&](double across, double down) {
    Trial trial = deformable("x=1x2x2x1 weight=1x1x1x1 stride=2 bias=1");
    const RunReport report =
        trial.with_input(0, pixels).with_input(1, {3}).with_input(2, {across, down, 2}).with_input(3, {100}).run();
    CHECK(failures_of(report).empty());
    CHECK(report.outputs[0].values[0] == 100 + (3 * report.outputs[1].values[0]));
    return report.outputs[1].values[0];
  };
  CHECK(sample_at(1, 0) == 2 * 2);
  CHECK(sample_at(0, 1) == 2 * 30);
  CHECK(sample_at(0.5, 0.5) == 2 * 18.25);
  CHECK(sample_at(-0.75, 0) == 2 * 0.25);
  CHECK(sample_at(1.5, 1.5) == 2 * 10);
  for (const double wild : Values{-1.5, 2, 3e9, -3e9, 1e30, -1e30, INFINITY, -INFINITY, NAN}) {
    CAPTURE(wild);
    CHECK(sample_at(wild, 0) == 0);
    CHECK(sample_at(0, wild) == 0);
  }
}

TEST_CASE("a random DeformableConv2d passes, with bits that do not depend on the threads") {
  Random random(5);
  int runs = 0;
  for (int round = 0; round < 100; ++round) {
    const int64_t groups = random.one_of({1, 1, 2, 3});
    const int64_t deformable_groups = random.one_of({1, 1, 2, 3});
    const int64_t channels = deformable_groups * random.one_of({1, 3, 8, 16});
    const int64_t outputs = groups * random.extent(20);
    const auto pad = [&] { return random.between(-1, 2); };
    const std::string shorthand = fmt::format(
        "x={}x{}x{}x{}:{} weight={}x{}x{}x{} {} groups={} deformable_groups={} stride={},{} dilation={},{} "
        "padding={},{},{},{} +core_count={}",
        random.between(1, 2), random.between(1, 9), random.extent(300), groups * channels,
        random.one_of({"fp16", "bf16", "fp32"}), outputs, random.between(1, 3), random.between(1, 3), channels,
        random.one_of({false, true}) ? fmt::format("bias={}", outputs) : "", groups, deformable_groups,
        random.between(1, 3), random.between(1, 3), random.between(1, 2), random.between(1, 2), pad(), pad(), pad(),
        pad(), random.one_of({1, 3, 24}));
    CAPTURE(shorthand);
    const Trial trial = deformable(shorthand);
    if (!trial.result.accepted()) continue;
    const RunReport report = trial.run(1);
    CHECK(failures_of(report).empty());
    CHECK((output_bits(trial.run(7)) == output_bits(report)));
    ++runs;
  }
  CHECK(runs > 60);
}

TEST_CASE("DeformableConv2d runs with more points than a slide holds, more channels than a unit, and no pixels") {
  const std::string shorthand =
      GENERATE("x=1x3x4x500:fp16 weight=2x3x3x500 deformable_groups=250 padding=1", "x=1x2x3x1100 weight=2x1x1x1100",
               "x=0x1x1x1 weight=1x1x1x1", "x=1x0x0x1 weight=1x1x1x1 bias=1 padding=1");
  CHECK(failures_of(deformable(shorthand).run()).empty());
}

TEST_CASE("a corrupted struct of DeformableConv2d fails the run, for that reason") {
  const auto [field, change, failure] = GENERATE(table<std::string, int64_t, std::string>({
      {"singleVecNum", -1, "no core writes"},
      {"tailVecNum", 1, "out_of_bounds"},
      {"slideSizeW", 100, "buffer 'offsets'"},
      {"groupLen", -2, "groupLen"},
      {"padLeft", 1, "deform_out: "},
      {"dilationH", 1, "deform_out: "},
      {"inW", 1, "out_of_bounds"},
      {"deformableGroups", -1, "deform_out: "},
      {"hasBias", -1, "out: "},
      {"mmTilingData.singleCoreN", -1, "elements of out"},
      {"mmTilingData.singleCoreK", -1, "out: "},
      {"mmTilingData.Kb", -1, "out: "},
      {"mmTilingData.baseK", 4096, "l0_overflow"},
      {"mmTilingData.isBias", 1, "there is none"},
  }));
  CAPTURE(field, change);
  Trial trial = deformable("x=2x7x200x8 weight=6x3x3x4 bias=6 groups=2 deformable_groups=2 padding=1 +core_count=2");
  REQUIRE(trial.run().passed());
  CHECK_THAT(failures_of(trial.add_to_field(field, change).run(1)), has_text(failure));
}

}  // namespace
}  // namespace tilecalc::test
