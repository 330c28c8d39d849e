#include <algorithm>

#include "lib/analysis/run/compare.h"
#include "lib/base/format.h"
#include "lib/tiling/cube/steps.h"
#include "ops/cube/tiling/tiling.h"
#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

// Memories so small that every loop has several turns and a tail.
constexpr std::string_view kSmall = "+l1_size=48K +l0a_size=8K +l0b_size=16K +l0c_size=32K";

Trial matmul(std::string_view shorthand) { return Trial(fmt::format("Matmul {}", shorthand)); }
cube::CubeTiling tiling_of(std::string_view shorthand) { return matmul(shorthand).plan().data.as<cube::CubeTiling>(); }

TEST_CASE("each hazard of Matmul gives its warning, with the numbers") {
  const auto [shorthand, codes, text] = GENERATE(table<std::string, std::string, std::string>({
      {"a=80x1280:fp32 b=80x288 transpose_a=1", "l1_overflow", "574464 bytes of a core's 524288"},
      {"a=2x65536:fp16 b=65536x1", "stride_limit", "a row of a has 65536"},
      {"a=2x65535:fp16 b=65535x1", "", ""},
      {"a=2x65536:fp16 b=65536x1 platform=950", "", ""},
      {"a=16x16:fp16 b=16x256 bias=256:fp32 +bt_size=512", "bt_overflow", "1024 bytes of a core's 512"},
      {"a=16777216x4096:fp16 b=16777216x4096 transpose_b=1", "integer_wrap", "wraps in 32 bits"},
      {"a=16777216x4096:fp16 b=4096x16777216", "integer_wrap stride_limit", "wraps in 32 bits"},
      {"a=2x65536:fp16:FRACTAL_NZ b=65536x1", "", ""},
      {"a=1x1:fp16 b=1x1 +cube_cores=0", "missing_cores", "cube_cores"},
  }));
  CAPTURE(shorthand);
  const Trial trial = matmul(shorthand);
  REQUIRE(trial.result.accepted());
  CHECK(codes_of(trial.result.warnings) == codes);
  CHECK_THAT(messages_of(trial.result.warnings), has_text(text));
}

TEST_CASE("where the search of CANN divides by zero, Matmul is rejected and says so") {
  const Trial trial = matmul("a=512x16:fp16 b=512x16 transpose_a=1 +l1_size=32768");
  CHECK(!trial.result.accepted());
  CHECK_THAT(trial.result.reason.text(), has_text("CANN crashes"));
}

TEST_CASE("the hazards of Matmul that have no code keep CANN's figures, and run soundly") {
  const auto [shorthand, stated, reserved] = GENERATE(table<std::string, int64_t, int64_t>({
      {"a=1x1:fp32 b=1x1", 1024, 1536},
      {"a=1x1:fp16 b=1x1 bias=1:fp32 platform=Ascend950PR_9599", 1024, 1088},
  }));
  Trial trial = matmul(shorthand);
  CHECK(tiling_of(shorthand).shareL1Size == stated);
  CHECK(trial.request.op->stages(trial.plan()).value_or(Stages(1)).front().bytes(Memory::kL1) == reserved);
  CHECK(trial.result.warnings.empty());

  const std::string_view unfit_for_mdl = "a=160x22:fp32 b=4589x22 transpose_b=1";
  CHECK(tiling_of(unfit_for_mdl).depthB1 == 13);
  CHECK(tiling_of(unfit_for_mdl).stepN == 9);
  CHECK(failures_of(matmul(unfit_for_mdl).run()).empty());
}

TEST_CASE("largest_divisor agrees with trying every number") {
  for (int64_t number = 1; number <= 150; ++number) {
    int64_t largest = 1;
    for (int64_t most = -1; most <= number + 1; ++most) {
      if (most > 0 && number % most == 0) largest = most;
      REQUIRE(cube::search::largest_divisor(number, most) == largest);
    }
  }
}

TEST_CASE("a random Matmul passes unless it warns, with bits that do not depend on the threads") {
  Random random(4);
  int runs = 0;
  for (int round = 0; round < 150; ++round) {
    const int64_t rows = random.extent(400);
    const int64_t columns = random.extent(400);
    const int64_t depth = random.extent(700);
    const bool transpose_a = random.one_of({false, true});
    const bool transpose_b = random.one_of({false, true});
    const std::string shorthand =
        fmt::format("a={}x{}:{} b={}x{} transpose_a={} transpose_b={} {} platform={} {}", transpose_a ? depth : rows,
                    transpose_a ? rows : depth, random.one_of({"fp16", "bf16", "fp32"}), transpose_b ? columns : depth,
                    transpose_b ? depth : columns, transpose_a, transpose_b,
                    random.one_of({false, true}) ? fmt::format("bias={}:fp32", columns) : "",
                    random.one_of({"910B1", "950"}), random.one_of<std::string_view>({"", kSmall}));
    CAPTURE(shorthand);
    const Trial trial = matmul(shorthand);
    if (!trial.result.accepted()) continue;
    const RunReport report = trial.run(1);
    CHECK(codes_of(report.execution.problems) == codes_of(trial.result.warnings));
    CHECK(report.passed() == trial.result.warnings.empty());
    CHECK((output_bits(trial.run(7)) == output_bits(report)));
    ++runs;
  }
  CHECK(runs > 100);
}

TEST_CASE("Matmul rejects a batch, a format or a type that does not fit, and says why") {
  const auto [shorthand, text] = GENERATE(table<std::string, std::string>({
      {"a=2x8x8 b=3x8x8", "they must be equal, or one of them 1"},
      {"a=0x8x8 b=1x8x8", "each must be from 1"},
      {"a=2x8x8 b=8x8", "must have rank 3"},
      {"a=1x2x8x8 b=1x2x8x8", "must have rank 2 or 3"},
      {"a=8x8:NCHW b=8x8", "must have ND or FRACTAL_NZ"},
      {"a=8x8 b=8x8 bias=8:FRACTAL_NZ", "bias has format FRACTAL_NZ"},
      {"a=8x8:int8 b=8x8 bias=8:fp32", "must be int32"},
      {"a=8x8:fp16 b=8x8 bias=8:int32", "must be float32"},
      {"a=8x8 b=8x8 multi_core=1 +cube_cores=0", "cube_cores is 0"},
      {"a=2147483647x1 b=1x1 multi_core=1", "wraps in 32 bits"},
  }));
  CAPTURE(shorthand);
  const Trial trial = matmul(shorthand);
  REQUIRE(!trial.result.accepted());
  CHECK_THAT(trial.result.reason.text(), has_text(text));
}

TEST_CASE("many cores give the bits of one, for any type, batch and format") {
  Random random(20);
  int runs = 0;
  for (int round = 0; round < 150; ++round) {
    const int64_t rows = random.extent(600);
    const int64_t columns = random.extent(600);
    const int64_t depth = random.extent(600);
    const bool transpose_a = random.one_of({false, true});
    const bool transpose_b = random.one_of({false, true});
    const auto [of_a, of_b] = random.one_of<std::pair<std::string_view, std::string_view>>(
        {{"", ""}, {"3x", "3x"}, {"1x", "2x"}, {"2x", "1x"}});
    const std::string shorthand = fmt::format(
        "a={}{}x{}:{}{} b={}{}x{}{} transpose_a={} transpose_b={} {} platform=950 +cube_cores={}", of_a,
        transpose_a ? depth : rows, transpose_a ? rows : depth, random.one_of({"fp16", "bf16", "fp32", "int8"}),
        random.one_of({"", ":FRACTAL_NZ"}), of_b, transpose_b ? columns : depth, transpose_b ? depth : columns,
        random.one_of({"", ":FRACTAL_NZ"}), transpose_a, transpose_b,
        random.one_of({false, true}) ? fmt::format("bias={}", columns) : "", random.between(2, 40));
    CAPTURE(shorthand);
    const Trial one = matmul(shorthand);
    const Trial many = matmul(shorthand + " multi_core=true");
    if (!one.result.accepted() || !many.result.accepted()) continue;
    const RunReport report = many.run(random.one_of({1, 7}));
    CHECK(codes_of(report.execution.problems) == codes_of(many.result.warnings));
    CHECK(report.passed() == many.result.warnings.empty());
    CHECK((output_bits(one.run()) == output_bits(report)));
    ++runs;
  }
  CHECK(runs > 140);
}

TEST_CASE("a corrupted struct of a product on many cores fails the run, for that reason") {
  const auto [field, change, failure] = GENERATE(table<std::string, int64_t, std::string>({
      {"usedCoreNum", -1, "no core writes"},
      {"singleCoreM", -20, "no core writes"},
      {"singleCoreN", -1000, "no core writes"},
      {"singleCoreK", -1, "values differ"},
      {"M", 1, "out_of_bounds"},
      {"BatchNum", -1, "no core writes 60000 of"},
      {"BatchNum", 1, "out_of_bounds"},
      {"ALayoutInfoB", -1, "values differ"},
      {"BLayoutInfoS", -1, "values differ"},
      {"CLayoutInfoS1", -1, "written twice"},
      {"depthB1", 1000, "l1_overflow"},
      {"baseN", -1000, "baseN"},
  }));
  CAPTURE(field, change);
  Trial trial = matmul("a=2x200x100:int8 b=2x100x300 bias=300 multi_core=true +cube_cores=6");
  REQUIRE(trial.run().passed());
  CHECK_THAT(failures_of(trial.add_to_field(field, change).run(1)), has_text(failure));
}

TEST_CASE("where the last core is left out, the others still compute their shares") {
  Trial trial = matmul("a=256x16:int8 b=16x1024 multi_core=true +cube_cores=8");
  const auto tiling = trial.plan().data.as<cube::CubeTiling>();
  REQUIRE(tiling.singleCoreM < tiling.M);
  const RunReport whole = trial.run();
  const RunReport cut = trial.add_to_field("usedCoreNum", -1).run();
  const auto of_whole = whole.memory.outputs[0].read(0, int64_t{256} * 1024);
  const auto of_cut = cut.memory.outputs[0].read(0, int64_t{256} * 1024);
  for (size_t index = 0; index < of_cut.size(); ++index) {
    const bool is_lost = static_cast<int64_t>(index / 1024) >= align_down(255, tiling.singleCoreM) &&
                         static_cast<int64_t>(index % 1024) >= align_down(1023, tiling.singleCoreN);
    if (!is_lost && of_cut[index] != of_whole[index]) FAIL("element " << index);
  }
  CHECK(of_cut.back() != of_whole.back());
}

TEST_CASE("an int8 product is exact beyond float32, and wraps in 32 bits") {
  constexpr int64_t kDepth = 140'000;
  const std::vector<double> lowest(kDepth, -128);
  const RunReport report = matmul(fmt::format("a=1x{0}:int8 b={0}x1 bias=1 platform=950", kDepth))
                               .with_input(0, lowest)
                               .with_input(1, lowest)
                               .with_input(2, {16'777'217})
                               .run();
  CHECK(failures_of(report).empty());
  CHECK(report.memory.outputs[0].read(0, 1).front() == (kDepth * 128 * 128) + 16'777'217 - (int64_t{1} << 32));
}

TEST_CASE("a corrupted struct of Matmul fails the run, for that reason") {
  const auto [field, change, failure] = GENERATE(table<std::string, int64_t, std::string>({
      {"singleCoreM", -1, "no core writes 300 of"},
      {"singleCoreN", -1, "no core writes 200 of"},
      {"singleCoreK", -1, "values differ"},
      {"singleCoreM", 1, "out_of_bounds"},
      {"Ka", -1, "values differ"},
      {"N", -1, "written twice"},
      {"isBias", -1, "values differ"},
      {"baseM", 256, "of L0A"},
      {"baseN", 256, "of L0C"},
      {"baseN", 256, "bt_overflow"},
      {"baseK", 256, "of L0B"},
      {"depthA1", 100, "l1_overflow"},
      {"depthB1", -1000, "depthB1"},
      {"dbL0A", 100, "l0_overflow"},
      {"baseK", -1000, "baseK"},
  }));
  CAPTURE(field, change);
  Trial trial = matmul(fmt::format("a=200x500:fp16 b=500x300 bias=300 {}", kSmall));
  REQUIRE(trial.run().passed());
  CHECK_THAT(failures_of(trial.add_to_field(field, change).run(1)), has_text(failure));
}

TEST_CASE("Matmul visits each output block once, in either order and any group size") {
  Trial trial = matmul(fmt::format("a=333x40:fp32 b=40x555 {}", kSmall));
  const std::string bits = output_bits(trial.run());
  trial.set_field("iterateOrder", GENERATE(0, 1))
      .set_field("stepM", GENERATE(1, 4))
      .set_field("stepN", GENERATE(2, 100));
  const RunReport report = trial.run();
  CHECK(failures_of(report).empty());
  CHECK((output_bits(report) == bits));
}

TEST_CASE("a long sum passes where every rounding leans one way, and fails for one lost block") {
  const int64_t depth = GENERATE(256, 16384, 16385, 1 << 20);
  CAPTURE(depth);
  const std::string shorthand = fmt::format("a=4x{0}:fp32 b={0}x4", depth);
  const std::vector<double> tenths(4 * depth, 0.1F);
  CHECK(failures_of(matmul(shorthand).with_input(0, tenths).with_input(1, tenths).run()).empty());

  Trial trial = matmul(shorthand);
  CHECK(failures_of(trial.run()).empty());
  CHECK_THAT(failures_of(trial.add_to_field("singleCoreK", -64).run()), has_text("values differ"));
}

TEST_CASE("infinities and NaNs go through a product as in the reference") {
  const RunReport report =
      matmul("a=3x2:fp16 b=2x2").with_input(0, {INFINITY, 1, NAN, 1, 60000, 60000}).with_input(1, {1, 0, 1, -1}).run();
  CHECK(failures_of(report).empty());
  CHECK(report.outputs.front().statistics.nans == 3);
}

TEST_CASE("above 10^9 multiply-adds a sample is compared, and it still sees a lost term") {
  Trial trial = matmul("a=1024x1024:fp32 b=1024x1024");
  const RunReport report = trial.run();
  CHECK(report.passed());
  CHECK(report.sampled());
  CHECK_THAT(failures_of(trial.add_to_field("singleCoreK", -1).run()), has_text("values differ"));
}

TEST_CASE("a sample holds both corners of every tile, and nothing outside the tiles") {
  constexpr int64_t kWidth = 1000;
  std::vector<Region> tiles;
  for (const Range columns : Split::by_size(kWidth - 100, 70)) {
    tiles.push_back({.offset = columns.begin, .length = columns.size, .rows = {9, kWidth}, .planes = {3, 9 * kWidth}});
  }
  const int64_t terms = GENERATE(1000, 1'000'000'000);
  std::vector<int> visits(27 * kWidth);
  for (const Range run : sample_of(tiles, terms, 5)) {
    REQUIRE((run.begin % kWidth) + run.size <= kWidth - 100);
    for (int64_t element = run.begin; element < run.end(); ++element) ++visits.at(element);
  }
  CHECK(std::ranges::max(visits) == 1);
  for (const Region& tile : tiles) CHECK(visits[tile.offset] + visits[tile.end() - 1] == 2);
}

}  // namespace
}  // namespace tilecalc::test
