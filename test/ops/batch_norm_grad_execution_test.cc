#include <array>
#include <cmath>
#include <limits>
#include <set>

#include "lib/model/fields.h"
#include "ops/batch_norm_grad/problem.h"
#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

namespace parameter = batch_norm_grad;
using Values = std::vector<double>;

// A sound case for each key, on a platform so small that every loop has several turns and a tail.
constexpr std::string_view kSplitR1 = "x=43,2,1,1701:fp32:NCHW +ub_size=32KiB";
constexpr std::string_view kSplitR0 = "x=1,1,1,110001:fp16:NCHW +ub_size=32KiB";
constexpr std::string_view kRarFull = "x=3,61,1,101:bf16:NCHW +ub_size=16KiB";
constexpr std::string_view kRarRows = "x=37,11,1,101:fp16:NCHW +ub_size=16KiB";
constexpr std::string_view kRarColumns = "x=3,11,1,2901:fp16:NCHW +ub_size=16KiB";
constexpr std::string_view kRaSplit = "x=2803,1,1,77:fp32:NHWC +ub_size=140KiB";
constexpr std::string_view kRaFull = "x=101,1,1,301:fp16:NHWC +ub_size=32KiB";
constexpr std::string_view kRaRecompute = "x=1001,1,1,601:bf16:NHWC";
constexpr std::string_view kInferRows = "x=37,11,1,101:fp16:NCHW is_training=0 output_mask=1,1,1 +ub_size=16KiB";
constexpr std::string_view kInferColumns = "x=3,11,1,2901:fp32:NCHW is_training=0 output_mask=1,1,1 +ub_size=16KiB";
constexpr std::string_view kInferLast = "x=701,1,1,301:fp32:NHWC is_training=0 output_mask=1,1,1 +ub_size=64KiB";

Trial on_eight_cores(std::string_view shorthand) {
  return Trial(fmt::format("BatchNormGrad {} +vector_cores=8", shorthand));
}

TEST_CASE("every key of BatchNormGrad passes, with bits that do not depend on the threads") {
  const auto [shorthand, key] = GENERATE(table<std::string_view, uint64_t>({
      {kSplitR1, 1000},
      {kSplitR0, 1100},
      {kRarFull, 10000000},
      {kRarRows, 31000000},
      {kRarColumns, 32000000},
      {kRaSplit, 50000000},
      {kRaFull, 20000000},
      {kRaRecompute, 40000000},
      {kInferRows, 910001},
      {kInferColumns, 910002},
      {kInferLast, 900000},
  }));
  CAPTURE(shorthand);
  Trial trial = on_eight_cores(shorthand);
  CHECK(trial.plan().key == key);
  const RunReport report = trial.run(1);
  CHECK(failures_of(report).empty());
  CHECK((output_bits(trial.run(2)) == output_bits(report)));
  CHECK((output_bits(trial.run(7)) == output_bits(report)));
}

TEST_CASE("a corrupted struct of BatchNormGrad fails the run, for that reason") {
  const std::string wrong_sums = "offset_backprop: ";
  const std::string dx_gap = "elements of x_backprop";
  const auto [shorthand, field, change, failure] =
      GENERATE_COPY(table<std::string_view, std::string, int64_t, std::string>({
          {kSplitR1, "binAddMainFoldCount", -1, wrong_sums},
          {kSplitR1, "lastCoreBinAddResultCacheID", 1, "which it never wrote"},
          {kSplitR1, "r1InnerOuterStg2", -1, dx_gap},
          {kSplitR1, "r1Inner", -1, "is written twice"},
          {kSplitR1, "aDimAligned", -7, wrong_sums},  // rows of the workspace overlap
          {kSplitR1, "r0InnerStg2", 64, "ub_overflow"},
          {kSplitR0, "r0TailTailStg0", -1, wrong_sums},
          {kSplitR0, "r0Inner", 256, "out_of_bounds"},
          {kSplitR0, "aDimAligned", 8, "of the workspace"},
          {kRarFull, "ubLoopOfFormerBlock", -1, dx_gap},
          {kRarFull, "formerUbDim", 1, "ub_overflow"},
          {kRarFull, "binaryAddTilingData.binaryAddQuotient", -128, "binaryAddQuotient 128 reaches 256"},
          {kRarRows, "ubRDimTail", -101, wrong_sums},
          {kRarRows, "baseTilingData.tailBlockNum", -1, dx_gap},
          {kRarColumns, "ubRDimLoopNum", -1, wrong_sums},
          {kRarColumns, "ubRDimFactor", -544, "ubRDimFactor, which is 0"},
          {kRaSplit, "binaryBlockCnt", -1, wrong_sums},
          {kRaSplit, "dxLastCoreTail", -1, dx_gap},
          {kRaSplit, "cacheBuffCnt", -1, "stores a sum in cache 2 of 2"},
          {kRaFull, "tailBlockFactor", 1, "out_of_bounds"},
          {kRaFull, "mainALoopFactor", 1, "through buffer 'dy'"},
          {kRaRecompute, "binaryTailBlock", -1, wrong_sums},
          {kRaRecompute, "rLoopTimes", -1, dx_gap},
          {kRaRecompute, "reciprocal", 1 << 23, "x_backprop: "},  // doubles it
          {kInferRows, "baseTilingData.totalTiles", -1, dx_gap},
          {kInferRows, "enableDgamma", -1, "elements of scale_backprop"},
          {kInferColumns, "ubRDimTail", -1, wrong_sums},
          {kInferColumns, "baseTilingData.epsilon", 1 << 26, "x_backprop: "},
          {kInferLast, "dxTilingData.tileBlockBTail", 1, "out_of_bounds"},
          {kInferLast, "binAddMainFoldCountStg1", -1, wrong_sums},
          {kInferLast, "usedCoreNumsStg1", -1, "elements of offset_backprop"},
      }));
  CAPTURE(shorthand, field, change);
  CHECK_THAT(failures_of(on_eight_cores(shorthand).add_to_field(field, change).run(1)), has_text(failure));
}

TEST_CASE("a field of BatchNormGrad that is 0 or negative gives a verdict, and no crash") {
  const std::string_view shorthand = GENERATE(kSplitR1, kSplitR0, kRarFull, kRarRows, kRarColumns, kRaSplit, kRaFull,
                                              kRaRecompute, kInferRows, kInferColumns, kInferLast);
  Trial sound = on_eight_cores(shorthand);
  int stopped = 0;
  for (const Leaf& leaf : leaves_of(sound.plan().data.layout())) {
    for (const int64_t value : {0, -1}) {
      CAPTURE(shorthand, leaf.name, value);
      const RunReport report = on_eight_cores(shorthand).set_field(leaf.name, value).run(1, {.verify = false});
      if (!report.execution.stopped) continue;
      CHECK_FALSE(report.execution.problems.empty());
      ++stopped;
    }
  }
  CHECK(stopped > 0);
}

/// One channel of four values, whose normalised x is -1, -1, 1 and 1.
Trial by_hand(std::string_view attributes, double deviation) {
  Trial trial(fmt::format("BatchNormGrad x=2,1,1,2:fp32:NCHW {}", attributes));
  trial.with_input(parameter::kDy, {1, 2, 4, 9}).with_input(parameter::kX, {1, 1, 5, 5});
  trial.with_input(parameter::kScale, {3}).with_input(parameter::kMean, {3});
  trial.with_input(parameter::kDeviation, {deviation});
  return trial;
}

TEST_CASE("BatchNormGrad gives the values worked out by hand") {
  const bool training = GENERATE(true, false);
  const RunReport report =
      (training ? by_hand("", 0.5) : by_hand("is_training=0 epsilon=1 output_mask=1,1,1", 3)).run();
  REQUIRE(report.passed());
  CHECK(report.outputs[parameter::kDx].values ==
        (training ? Values{-0.75, 0.75, -3.75, 3.75} : Values{1.5, 3, 6, 13.5}));
  CHECK(report.outputs[parameter::kDgamma].values == Values{10});
  CHECK(report.outputs[parameter::kDbeta].values == Values{16});
}

TEST_CASE("output_mask chooses the outputs of inference, and training ignores it") {
  const std::string_view shape = GENERATE("5,3,2,7:NCHW", "5,3,2,7:NHWC");
  const auto [attributes, names] = GENERATE(table<std::string, Names>({
      {"is_training=0", {"x_backprop"}},
      {"is_training=0 output_mask=0,1,0", {"scale_backprop"}},
      {"is_training=0 output_mask=1,0,1", {"x_backprop", "offset_backprop"}},
      {"is_training=0 output_mask=0,0,0", {}},
      {"output_mask=0", {"x_backprop", "scale_backprop", "offset_backprop"}},
  }));
  const RunReport report = Trial(fmt::format("BatchNormGrad x={} {}", shape, attributes)).run();
  CHECK(report.passed());
  CHECK(names_of(report.outputs) == names);
  CHECK_FALSE(Trial("BatchNormGrad x=5,3,2,7:NCHW is_training=0 output_mask=1,1").result.plan);
}

TEST_CASE("inference has the same bits whether its outputs are computed together or apart") {
  const std::string_view x =
      GENERATE("x=3x15x15x1100:bf16:NHWC", "x=1x1x300x5:NHWC", "x=2x3x300x300:NCHW", "x=2x1500x7x7:fp16:NCHW");
  CAPTURE(x);
  const auto bits = [&](std::string_view mask, int threads, size_t output) {
    const RunReport report =
        Trial(fmt::format("BatchNormGrad {} is_training=false output_mask={}", x, mask)).run(threads);
    CHECK(report.passed());
    const auto bytes = report.memory.outputs[output].bytes();
    return std::vector(bytes.begin(), bytes.end());
  };
  CHECK((bits("1,1,1", 1, 0) == bits("1,0,0", 5, 0)));
  CHECK((bits("1,1,1", 1, 1) == bits("0,1,0", 5, 1)));
}

TEST_CASE("a NaN or an infinity spoils its own channel only") {
  const std::string_view shape = GENERATE("1,3,1,5:NCHW", "1,5,1,3:NHWC");
  Values dy(15, 1);
  dy[7] = GENERATE(std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity());
  const RunReport report = Trial(fmt::format("BatchNormGrad x={}", shape)).with_input(parameter::kDy, dy).run();
  CHECK(failures_of(report).empty());
  const Values& dbeta = report.outputs[parameter::kDbeta].values;
  CHECK((dbeta[0] == 5 && !std::isfinite(dbeta[1]) && dbeta[2] == 5));
}

TEST_CASE("a long sum passes, and fails without one of its values") {
  Trial trial("BatchNormGrad x=1,2,1,200000:fp32:NCHW +ub_size=8KiB");  // more chunks than two levels have slots
  trial.with_input(parameter::kDy, Values(400000, 0.1));
  const RunOptions options{.policy = {.strict = false, .allowed = {Hazard::kUbOverflow}}};
  CHECK(failures_of(trial.run(2, options)).empty());
  CHECK_THAT(failures_of(trial.add_to_field("ubRDimTail", -1).run(2, options)), has_text("offset_backprop: 2 of 2"));
}

std::string random_case(Random& random) {
  const int64_t elements = random.one_of({3000, 150000, 150000});
  std::array<int64_t, 3> extents{1, 1, 1};
  int64_t left = elements;
  const int64_t first_axis = random.between(0, 2);
  for (int64_t turn = 0; turn < 3; ++turn) {
    int64_t& extent = extents.at((first_axis + turn) % 3);
    extent = turn == 0 && random.between(0, 4) == 0 ? random.between(1, left) : random.extent(left);
    left /= extent;
  }
  std::string shorthand = fmt::format("BatchNormGrad x={},{},1,{}", extents[0], extents[1], extents[2]);
  shorthand += fmt::format(":{}", random.one_of({"fp32", "fp16", "bf16"}));
  shorthand += fmt::format(":{}", random.one_of({"NCHW", "NCHW", "NHWC"}));
  shorthand += fmt::format(" output_mask=1,1,1 is_training={}", random.between(0, 2) > 0);
  shorthand += fmt::format(" +vector_cores={}", random.extent(100));
  shorthand +=
      fmt::format(" +ub_size={}", random.between(0, 1) == 0 ? random.between(1, 300000) : 1024 * random.extent(300));
  return shorthand + fmt::format(" +block_size={}", random.one_of({16, 32, 32, 32, 64, 128, 256, 512}));
}

TEST_CASE("on random shapes and platforms, BatchNormGrad's warnings foretell its run") {
  Random random(1);
  std::set<std::string_view> passed;
  for (int round = 0; round < 1500; ++round) {
    const std::string shorthand = random_case(random);
    CAPTURE(shorthand);
    Trial trial(shorthand);
    if (!trial.result.plan) continue;
    REQUIRE(trial.plan().block_dim <= trial.request.platform.vector_cores);
    const RunReport report = trial.run(1, {.policy = {.strict = false, .allowed = {Hazard::kUbOverflow}}});
    const std::string warnings = codes_of(trial.result.warnings);
    CAPTURE(warnings, failures_of(report));
    const auto warns_of = [&](std::string_view code) { return warnings.find(code) != std::string::npos; };
    if (warns_of("unwritten_output")) {
      REQUIRE_FALSE(report.passed());
    } else if (!warns_of("wrong_result")) {  // one value summed twice can be too small to see
      REQUIRE(report.passed());
      REQUIRE(codes_of(report.execution.problems) == (warns_of("ub_overflow") ? "ub_overflow" : ""));
      passed.insert(trial.plan().strategy->name);
    }
  }
  CHECK(passed.size() == 9);
}

}  // namespace
}  // namespace tilecalc::test
