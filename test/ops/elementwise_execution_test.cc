#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

constexpr std::string_view kBigSmall = "Round x=100000:fp32 decimals=2 +vector_cores=7 +ub_size=16KiB";
constexpr std::string_view kCompact = "Round x=100000:fp32 decimals=2 platform=950 +vector_cores=7 +ub_size=16KiB";
constexpr std::string_view kFull = "Power x=100000:fp32 power=2 +vector_cores=7 +ub_size=16KiB";

TEST_CASE("a corrupted elementwise struct fails the run, for that reason") {
  const auto [shorthand, field, change, failure] = GENERATE(table<std::string_view, std::string, int64_t, std::string>({
      // A tile fewer.
      {kBigSmall, "finalSmallTileNum", -1, "unwritten_output: no core writes"},
      {kFull, "baseTiling.ubLoopOfTailBlock", -1, "unwritten_output: no core writes 768 of the 100000 elements of y"},
      {kCompact, "dim0", -512, "unwritten_output: no core writes 512 of"},
      // A range shifted.
      {kBigSmall, "bigCoreDataNum", -8, "is written twice, by core 0 and by core 1"},
      {kBigSmall, "smallCoreDataNum", 8, "out_of_bounds: core 6 reads"},
      {kFull, "baseTiling.blockFormer", -512, "is written twice"},
      {kFull, "baseTiling.blockFormer", 512, "out_of_bounds: core 6 reads"},
      // A tile larger than UB, or than its buffer.
      {kBigSmall, "tileDataNum", 400, "ub_overflow: stage 'main' reserves"},
      {kCompact, "ubFormer", 128, "ub_overflow: stage 'main' reserves 19712 bytes"},
      {kFull, "baseTiling.ubTailOfFormerBlock", 768, "through buffer 'input', which holds 3072"},
      // A wrong scalar.
      {kBigSmall, "decimals", -90, "values differ"},
      {kCompact, "scalarData", 1, "values differ"},
      {kCompact, "coreNum", -7, "coreNum, which is 0"},
  }));
  CAPTURE(shorthand, field, change);
  Trial trial(shorthand);
  REQUIRE(trial.run().passed());
  CHECK_THAT(failures_of(trial.add_to_field(field, change).run(1)), has_text(failure));
}

TEST_CASE("the checks hold without the comparison") {
  const RunReport report = Trial(kFull).add_to_field("baseTiling.blockNum", -1).run(2, {.verify = false});
  CHECK(codes_of(report.execution.problems) == "unwritten_output");
  CHECK_FALSE(report.passed());
}

TEST_CASE("the comparison alone fails a dropped tile") {
  Trial trial(kFull);
  trial.add_to_field("baseTiling.ubLoopOfTailBlock", -1);
  CHECK_THAT(failures_of(trial.run(2, {.policy = {.strict = false, .allowed = {Hazard::kUnwrittenOutput}}})),
             has_text("y: 768 of 100000 values differ"));
}

TEST_CASE("an overflow and a tail overrun still run to the end") {
  const Trial trial("Round x=1001:int32 decimals=1");
  CHECK(codes_of(trial.run().execution.problems) == "tail_overrun ub_overflow");
  CHECK_FALSE(trial.run().passed());
  CHECK(trial.run(2, {.policy = {.strict = false, .allowed = {Hazard::kUbOverflow}}}).passed());
}

TEST_CASE("elementwise output bits do not depend on the threads") {
  const Trial trial(GENERATE("Round x=300007:fp16 decimals=2", "Round x=300007:int32 decimals=-3 platform=950",
                             "Power x=300007:bf16 power=2.5 scale=3", "Power x=300007:fp32 power=-3"));
  const std::string bits = output_bits(trial.run(1));
  CHECK((output_bits(trial.run(2)) == bits));
  CHECK((output_bits(trial.run(7)) == bits));
}

std::string random_case(Random& random) {
  std::string shorthand;
  if (random.between(0, 1) == 0) {
    const std::string_view platform = random.one_of({"910B", "310P", "950"});
    shorthand = fmt::format("Round platform={} decimals={}", platform, random.between(platform == "950" ? -4 : 0, 4));
  } else {
    shorthand = fmt::format(
        "Power {}", random.one_of({"scale=0", "power=0", "shift=1", "power=2", "power=3", "power=1.5", "power=-2"}));
  }
  shorthand += fmt::format(" x={}", random.extent(60000));
  shorthand += fmt::format(":{}", random.one_of({"fp32", "fp16", "bf16"}));
  shorthand += fmt::format(" +vector_cores={}", random.extent(100));
  shorthand += fmt::format(" +ub_size={}", 6000 + random.extent(200000));
  return shorthand + fmt::format(" +block_size={}", 16 << random.between(0, 5));
}

TEST_CASE("random shapes and platforms write every element once, and as the warnings foretell") {
  Random random(1);
  for (int round = 0; round < 1500; ++round) {
    const std::string shorthand = random_case(random);
    CAPTURE(shorthand);
    Trial trial(shorthand);
    REQUIRE(trial.plan().block_dim <= trial.request.platform.vector_cores);
    const RunReport report = trial.run(1);
    REQUIRE(failures_of(report).empty());
    const bool overruns = codes_of(trial.result.warnings).find("tail_overrun") != std::string::npos;
    REQUIRE(codes_of(report.execution.problems) == (overruns ? "tail_overrun" : ""));
  }
}

}  // namespace
}  // namespace tilecalc::test
