#include <cmath>
#include <limits>

#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

using Values = std::vector<double>;

RunReport run_on(std::string_view shorthand, const Values& x) {
  return Trial(fmt::format("Round x={}:{}", x.size(), shorthand)).with_input(0, x).run(1, {.shown_values = 100});
}

Values rounded(std::string_view shorthand, const Values& x) { return run_on(shorthand, x).outputs[0].values; }

TEST_CASE("Round sends a tie to the even neighbour, and keeps the sign of zero") {
  const std::string_view dtype = GENERATE("fp32", "fp16", "bf16");
  const std::string_view platform = GENERATE("910B", "950");
  const Values y = rounded(fmt::format("{} platform={}", dtype, platform), {-2.5, -1.5, -0.25, 0.5, 1.5, 100.5});
  CHECK(y == Values{-2, -2, 0, 0, 2, 100});
  CHECK(std::signbit(y[2]));
  CHECK(rounded(fmt::format("{} decimals=1 platform={}", dtype, platform), {0.5, 2.5}) == Values{0.5, 2.5});
}

TEST_CASE("Round on int32 is exact, and gives -2^31 where the result does not fit") {
  CHECK(rounded("int32 decimals=-1 platform=950", {5, 15, -25, 2147483645, 2147483646, INT32_MIN}) ==
        Values{0, 20, -20, 2147483640, INT32_MIN, INT32_MIN});
  CHECK(rounded("int32 decimals=-2 platform=950", {149, 150, 250, INT32_MAX, INT32_MIN}) ==
        Values{100, 200, 200, 2147483600, -2147483600});
  CHECK(rounded("int32 decimals=-9 platform=950", {500000000, 500000001, -1500000000, INT32_MIN}) ==
        Values{0, 1e9, -2e9, -2e9});
  CHECK(rounded("int32 decimals=-10 platform=950", {INT32_MAX}) == Values{0});
}

TEST_CASE("Round warns of each hazard that the case decides") {
  const auto [shorthand, codes] = GENERATE(table<std::string, std::string>({
      {"x=8:fp32", ""},
      {"x=1:fp32", "tail_overrun"},
      {"x=8:int32 decimals=1", "ub_overflow"},
      {"x=8:fp32 decimals=-1", "wrong_result"},
      {"x=8:fp32 decimals=18", ""},
      {"x=8:fp32 decimals=19", "integer_wrap wrong_result"},
      {"x=8:int32 decimals=19", "integer_wrap ub_overflow"},
      {"x=137438953472:int32 platform=310B1 +ub_size=1024", "integer_wrap not_shipped"},
      {"x=128:fp32 +block_size=512", ""},
      {"x=1:fp32 platform=950 decimals=38", ""},
      {"x=1:fp32 platform=950 decimals=39", "wrong_result"},
      {"x=1:int32 platform=950 decimals=-308", ""},
      {"x=1:int32 platform=950 decimals=-309", "wrong_result"},
      {"x=1:fp32 platform=950 decimals=-9223372036854775808", "integer_wrap"},
      {"x=1:fp32 platform=950 +block_size=64", "block_size_ignored"},
  }));
  CAPTURE(shorthand);
  Trial trial("Round " + shorthand);
  REQUIRE_NOTHROW(trial.plan());
  CHECK(codes_of(trial.result.warnings) == codes);
}

TEST_CASE("Round's warnings give the numbers") {
  CHECK_THAT(messages_of(Trial("Round x=1:fp32").result.warnings), has_text("28 bytes"));
  CHECK_THAT(messages_of(Trial("Round x=1:fp32 +block_size=512").result.warnings), has_text("508 bytes"));
  CHECK_THAT(messages_of(Trial("Round x=8:int32 decimals=1").result.warnings), has_text("245440 bytes"));
}

TEST_CASE("Round's rejections give the rule and the values") {
  const auto [shorthand, reason] = GENERATE(table<std::string, std::string>({
      {"x=4:int8", "x is int8"},
      {"x=4x0", "[4, 0]"},
      {"x=4x-1", "negative"},
      {"x=4 +vector_cores=0", "vector_cores is 0"},
      {"x=4 y=5", "y is given shape [5], and the inputs make it [4]"},
      {"x=4:int32 +ub_size=383", "128 bytes of UB"},
      {"x=4:int32 +ub_size=255", "0 are offered"},
      {"x=4611686018427387904:fp32", "2^64"},
      {"x=4294967296x4294967296:fp16", "2^64"},
      {"x=288230376151711744:fp32 platform=950", "overflows"},
      {"x=4:fp32 platform=950 +ub_size=1023", "1024 bytes of UB"},
  }));
  const Trial trial("Round " + shorthand);
  CHECK_FALSE(trial.result.plan);
  CHECK_THAT(trial.result.reason.text(), has_text(reason));
}

TEST_CASE("Round's kernel gives CANN's wrong values, and the comparison fails") {
  const auto [shorthand, x, y] = GENERATE(table<std::string, double, double>({
      {"fp32 decimals=-1", 123, 123},
      {"fp32 decimals=19", 1.5, 2},
      {"fp32 decimals=1", 1e38, std::numeric_limits<double>::infinity()},
      {"int32 decimals=-1 platform=950", INT32_MAX, INT32_MIN},
      {"int32 decimals=-309 platform=950", 1, INT32_MIN},
  }));
  const RunReport report = run_on(shorthand, {x});
  CHECK(report.outputs[0].values == Values{y});
  CHECK_THAT(failures_of(report), has_text("y: 1 of 1 values differ"));
}

TEST_CASE("Round's tolerance allows only what float32 explains") {
  const auto passes = [](double x, double golden) {
    return Trial("Round x=1:fp32 decimals=1").with_input(0, {x}).with_golden(0, {golden}).run().passed();
  };
  // 0.25 is a true tie. The float32 0.35 lies just below one, and its product with 10 rounds to 3.5.
  CHECK(passes(0.25, 0.2));
  CHECK_FALSE(passes(0.25, 0.3));
  CHECK(passes(0.35, 0.3));
  CHECK(passes(0.35, 0.4));
  CHECK_FALSE(passes(0.35, 0.5));
  CHECK_FALSE(passes(0.34, 0.4));
  CHECK_FALSE(passes(0.34, 0.30001));
}

TEST_CASE("Round passes for every number of decimals that it serves") {
  for (int decimals = -38; decimals <= 38; ++decimals) {
    for (const std::string_view dtype : {"fp32", "fp16", "bf16", "int32"}) {
      CAPTURE(decimals, dtype);
      CHECK(failures_of(Trial(fmt::format("Round x=5000:{} decimals={} platform=950", dtype, decimals)).run()).empty());
    }
  }
}

}  // namespace
}  // namespace tilecalc::test
