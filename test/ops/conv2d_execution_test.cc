#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

using Values = std::vector<double>;

// A sound case for each mode, with several tiles and a tail along each axis.
constexpr std::string_view kRows =
    "x=3x40x21x23:fp16 weight=150x20x3x3 bias=150 groups=2 padding=1 +core_count=4 +l0c_size=16K";
constexpr std::string_view kWindow =
    "x=1x40x7x300:bf16 weight=40x40x3x3 padding=1 platform=950 +core_count=6 +l1_size=16K";
constexpr std::string_view kGathered = "x=2x9x9x2000:fp32 weight=20x9x2x3 stride=1,64 +core_count=4 +l1_size=16K";
constexpr std::string_view kTransposed =
    "x=2x10x9x11:fp32 weight=10x20x4x3 transposed=1 stride=2,3 padding=1 +core_count=4";

Trial convolution(std::string_view shorthand) { return Trial(fmt::format("Conv2d {}", shorthand)); }

TEST_CASE("tall, narrow images are convolved rightly") {
  for (const int64_t width : {1, 2, 3, 7}) {
    for (const std::string_view rest : {"weight=3x2x9x1", "weight=3x2x9x1 stride=2,1", "weight=3x2x5x3 padding=2,1",
                                        "weight=3x2x4x2 padding=1 stride=3,2", "weight=2x3x5x2 transposed=1 stride=2,1",
                                        "weight=2x3x3x3 transposed=1 stride=3,2 dilation=2,1 padding=1"}) {
      CAPTURE(width, rest);
      CHECK(convolution(fmt::format("x=2x2x90x{}:fp16 {}", width, rest)).run().passed());
    }
  }
}

std::string random_case(Random& random) {
  const int64_t groups = random.one_of({1, 1, 2, 3});
  const int64_t inputs = random.extent(40);
  const int64_t outputs = random.extent(40);
  const bool transposed = random.one_of({false, false, true});
  const std::string_view dtype = random.one_of({"fp16", "bf16", "fp32"});
  const int64_t stride = random.one_of({1, 1, 2, 3});
  const auto pad = [&] { return random.one_of({0, 1, 4}); };
  return fmt::format(
      "x={}x{}x{}x{}:{} weight={}x{}x{}x{}:{} {} groups={} transposed={} stride={},{} output_padding={},0 "
      "dilation={},{} padding={},{},{},{} platform={} +core_count={} +l1_size={}",
      random.between(1, 2), groups * inputs, random.between(1, 12), random.extent(100), dtype,
      groups * (transposed ? inputs : outputs), transposed ? outputs : inputs, random.between(1, 3),
      random.between(1, 4), random.one_of<std::string_view>({dtype, dtype, "fp16"}),
      random.one_of({false, true}) ? fmt::format("bias={}:fp32", groups * outputs) : "", groups, transposed, stride,
      random.one_of({1, 1, 2, 5}), random.between(0, stride - 1), random.between(1, 2), random.between(1, 3), pad(),
      pad(), pad(), pad(), random.one_of({"910B1", "950"}), random.one_of({1, 5, 24}),
      random.one_of({"2K", "6K", "512K"}));
}

TEST_CASE("a random Conv2d passes in every mode, with bits that do not depend on the threads") {
  Random random(7);
  std::map<std::string_view, int> runs;
  for (int round = 0; round < 300; ++round) {
    const std::string shorthand = random_case(random);
    CAPTURE(shorthand);
    const Trial trial = convolution(shorthand);
    if (!trial.result.accepted()) continue;
    const RunReport report = trial.run(1);
    CHECK(failures_of(report).empty());
    CHECK((output_bits(trial.run(7)) == output_bits(report)));
    ++runs[trial.result.strategy_name()];
  }
  for (const std::string_view mode : {"m_mode", "hw_mode", "dma_mode"}) CHECK(runs[mode] >= 10);
}

TEST_CASE("Conv2d is right however this machine cuts it, and whatever its vectors hold") {
  const std::string_view shorthand =
      GENERATE("x=5x70x7x7 weight=300x70x3x3 padding=1 bias=300",  // small images, and more channels than a piece has
               "x=3x3x64x80 weight=48x3x16x16 stride=16",          // as many taps as a run has terms
               "x=1x2x40x40:fp16 weight=32x2x19x17 padding=3",     // and more
               "x=2x24x30x30 weight=40x24x1x1 stride=2",           // a window that leaves pixels out
               "x=1x3x9x700 weight=2x3x2x3 dilation=5,200 padding=2",      // the same, by its dilation
               "x=1x8x3x9000:bf16 weight=20x8x3x3 padding=1",              // rows that are cut
               "x=3x50x14x14 weight=50x1x7x7 groups=50 padding=3",         // depthwise
               "x=1x1900x4x4 weight=17x1900x3x3",                          // a sum whose totals are float64
               "x=3x5x6x6 weight=5x33x2x2 transposed=1 stride=4 bias=33",  // outputs that no tap reaches
               "x=3x5x6x20 weight=5x2x2x2 transposed=1 stride=4,1 bias=2");
  CAPTURE(shorthand);
  const Trial trial = convolution(shorthand);
  const RunReport report = trial.run(1);
  CHECK(failures_of(report).empty());
  CHECK((output_bits(trial.run(16)) == output_bits(report)));
}

TEST_CASE("what no core of Conv2d writes stays unwritten, and the rest has the bits of a sound plan") {
  const auto [shorthand, field, change] = GENERATE(table<std::string_view, std::string, int64_t>(
      {{kRows, "singleN", -16}, {kRows, "singleW", -16}, {kRows, "singleBatch", -1}, {kWindow, "singleH", -1}}));
  CAPTURE(shorthand, field);
  Trial trial = convolution(shorthand);
  const auto values = [&] {
    const RunReport report = trial.run();
    return std::pair(report.memory.outputs[0].read(0, report.memory.outputs[0].elements()), failures_of(report));
  };
  const Values sound = values().first;
  trial.add_to_field(field, change);
  const auto [spoilt, failures] = values();
  int64_t unwritten = 0;
  for (size_t i = 0; i < sound.size(); ++i) unwritten += spoilt[i] != sound[i] ? 1 : 0;
  CHECK(std::ranges::count_if(spoilt, [](double value) { return std::isnan(value); }) == unwritten);
  CHECK_THAT(failures, has_text(fmt::format("no core writes {} of", unwritten)));
}

TEST_CASE("an infinite weight of Conv2d need not meet the padding") {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Trial trial = convolution("x=1x1x1x3 weight=1x1x1x3 padding=0,1");
  trial.with_input(0, {1, 2, 3}).with_input(1, {kInfinity, 1, 1});
  CHECK(trial.with_golden(0, {3, kInfinity, kInfinity}).run().passed());
  CHECK_FALSE(trial.with_golden(0, {4, kInfinity, kInfinity}).run().passed());
}

TEST_CASE("each path of Conv2d runs") {
  const auto [shorthand, path] = GENERATE(table<std::string, std::string>({
      {"x=1x16x4x8192:fp16 weight=16x16x3x3", "split_w"},
      {"x=5x6x3x4 weight=7x6x3x4", "matmul"},
      {"x=1x3x20x20:bf16 weight=8x3x3x3", "c04"},
      {"x=2x16x8x8:fp16:strides=16,1,256,32 weight=16x16x3x3 platform=950", "discontinuous"},
      {"x=2x24x30x70:fp16 weight=48x1x3x3 bias=48 groups=24 padding=1", "direct"},
      {"x=1x2x1x2100:fp16 weight=2x3x1x4 transposed=1 stride=1,2 padding=0,1", "transposed_swap_hw"},
      {"x=1x2x5x5 weight=2x3x1x1 bias=3 transposed=1 stride=3 platform=950", "transposed_3d"},
  }));
  const Trial trial = convolution(shorthand);
  CHECK(trial.result.route.value_or(Route()).path == path);
  CHECK(failures_of(trial.run()).empty());
}

TEST_CASE("a transposed Conv2d scatters each pixel by the weights") {
  const RunReport report = convolution("x=1x1x1x2 weight=1x1x1x3 transposed=1 stride=1,2")
                               .with_input(0, {1, 10})
                               .with_input(1, {1, 2, 3})
                               .run();
  CHECK(report.passed());
  CHECK(report.outputs.front().values == Values{1, 2, 13, 20, 30});
}

TEST_CASE("the bias of Conv2d is rounded to its type before it is added") {
  const auto sum_with = [](std::string_view shorthand) {
    return convolution(shorthand)
        .with_input(0, {-2048})
        .with_input(1, {1})
        .with_input(2, {2049})
        .run()
        .outputs.front()
        .values;
  };
  CHECK(sum_with("x=1x1x1x1:fp16 weight=1x1x1x1 bias=1:fp32") == Values{0});
  CHECK(sum_with("x=1x1x1x1:bf16 weight=1x1x1x1 bias=1:fp32") == Values{1});
}

TEST_CASE("a view holds the same values as a dense tensor") {
  const std::string_view rest = "weight=4x16x3x3 platform=950";
  CHECK((output_bits(convolution(fmt::format("x=2x16x8x8:fp16:strides=16,1,256,32:offset=3 {}", rest)).run()) ==
         output_bits(convolution(fmt::format("x=2x16x8x8:fp16 {}", rest)).run())));
}

TEST_CASE("a corrupted struct of Conv2d fails the run, for that reason") {
  const auto [shorthand, field, change, failure] = GENERATE(table<std::string_view, std::string, int64_t, std::string>({
      {kRows, "singleN", -16, "no core writes"},
      {kRows, "singleW", -16, "no core writes"},
      {kRows, "singleBatch", -1, "no core writes"},
      {kRows, "batchDim", -1, "written twice"},
      {kRows, "wL1", 64, "buffer 'accumulator'"},
      {kRows, "kL1", 1, "whole channel blocks"},
      {kRows, "aL1Bytes", -4096, "buffer 'input'"},
      {kRows, "aL1Bytes", 1 << 20, "of L1"},
      {kRows, "biasL1Bytes", -32, "buffer 'bias'"},
      {kRows, "kL0", 1000, "of L0A"},
      {kRows, "padLeft", 1, "values differ"},
      {kRows, "ci", 1, "out_of_bounds"},
      {kWindow, "singleH", -1, "no core writes"},
      {kWindow, "kL1", 9, "l1_overflow"},
      {kWindow, "bL1Bytes", -32, "buffer 'weights'"},
      {kWindow, "dilationW", 1, "values differ"},
      {kGathered, "kL1", 1, "buffer 'input'"},
      {kGathered, "strideW", -1, "values differ"},
      {kGathered, "nL1", -1000, "nL1"},
      {kTransposed, "insertW", 1, "values differ"},
      {kTransposed, "insertH", -1, "out_of_bounds"},
      {kTransposed, "padTop", -1, "values differ"},
  }));
  CAPTURE(shorthand, field, change);
  Trial trial = convolution(shorthand);
  REQUIRE(trial.run().passed());
  CHECK_THAT(failures_of(trial.add_to_field(field, change).run(1)), has_text(failure));
}

}  // namespace
}  // namespace tilecalc::test
