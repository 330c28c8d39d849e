#include <bit>
#include <cmath>
#include <limits>

#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

std::string_view strategy_for(float power) {
  return Trial(fmt::format("Power x=1 power={}", power)).plan().strategy->name;
}

TEST_CASE("Power takes exactly CANN's intervals for 1, 2 and 3") {
  const auto [name, lowest, highest] = GENERATE(table<std::string, uint32_t, uint32_t>({
      {"linear", 0x3f7fff59, 0x3f800053},
      {"square", 0x3fffff59, 0x40000053},
      {"cube", 0x403fff83, 0x4040007d},
  }));
  CHECK(strategy_for(std::bit_cast<float>(lowest - 1)) == "generic_pow_pos");
  CHECK(strategy_for(std::bit_cast<float>(lowest)) == name);
  CHECK(strategy_for(std::bit_cast<float>(highest)) == name);
  CHECK(strategy_for(std::bit_cast<float>(highest + 1)) == "generic_pow_pos");
}

TEST_CASE("Power warns where a tolerance swallows a value, and the run shows the wrong number") {
  const auto [shorthand, x, strategy] = GENERATE(table<std::string, double, std::string>({
      {"scale=1e-9", 1e12, "all_zeros"},
      {"power=-1 scale=1e-9", 1e9, "broadcast_scalar"},
      {"power=1e-4 scale=1e-4", 1e4, "all_zeros"},
      {"power=0.01 scale=0 shift=1e-9", 1, "all_zeros"},
      {"power=-1 scale=0 shift=1e-9", 1, "broadcast_scalar"},
      {"power=3.00002", 1e12, "cube"},
      {"power=2.00001", -2, "square"},
      {"power=1e-9", 0, "broadcast_scalar"},
      {"power=1e-9 scale=100", -1, "generic_pow_pos"},
      {"power=0 scale=inf", 1, "generic_pow_neg"},
  }));
  CAPTURE(shorthand);
  Trial trial("Power x=1 " + shorthand);
  CHECK(trial.plan().strategy->name == strategy);
  CHECK(codes_of(trial.result.warnings) == "wrong_result");
  CHECK_FALSE(trial.with_input(0, {x}).run().passed());
}

TEST_CASE("Power is right, and gives no warning, on ordinary and on extreme values") {
  const std::string shorthand = GENERATE(
      "power=0", "scale=0", "scale=0 shift=-2 power=3", "scale=0 shift=-2 power=0.5", "scale=0 power=-1",
      "scale=3 shift=-0.7", "power=2 scale=0.1 shift=1", "power=3", "power=4", "power=5", "power=0.5", "power=-1",
      "power=-3 shift=0.3", "power=-0.5", "power=37.5 scale=-1.3 shift=0.2", "power=0.001", "power=inf", "power=nan");
  CAPTURE(shorthand);
  for (const std::string_view dtype : {"fp32", "fp16", "bf16"}) {
    const Trial trial(fmt::format("Power x=20000:{} {}", dtype, shorthand));
    CHECK(codes_of(trial.result.warnings).empty());
    CHECK(failures_of(trial.run()).empty());
  }
  std::vector<double> x = {0.0, -0.0, 1, -1, kInfinity, -kInfinity, kNan};
  for (int exponent = -149; exponent <= 127; ++exponent) {
    x.insert(x.end(), {std::ldexp(1.37, exponent), std::ldexp(-1.81, exponent)});
  }
  CHECK(failures_of(Trial(fmt::format("Power x={} {}", x.size(), shorthand)).with_input(0, x).run()).empty());
}

TEST_CASE("Power follows CANN's recipe for zero and negative bases") {
  const auto raised = [](std::string_view power, double x) {
    return Trial(fmt::format("Power x=1 power={}", power)).with_input(0, {x}).run().outputs[0].values[0];
  };
  CHECK(raised("-3", -0.0) == kInfinity);
  CHECK_FALSE(std::signbit(raised("5", -0.0)));
  CHECK(raised("5", -1) == -1);
  CHECK(raised("4", -1) == 1);
  CHECK(std::isnan(raised("0.5", -kInfinity)));
  CHECK(std::isnan(raised("inf", 1)));
}

TEST_CASE("Power's roots and quotients are exact where they can be, and keep the recipe's zeros and signs") {
  const auto [power, x, y] = GENERATE(table<std::string, std::vector<double>, std::vector<double>>({
      {"0.5", {0, 0x1p-148, 0.25, 9, kInfinity}, {0, 0x1p-74, 0.5, 3, kInfinity}},
      {"-0.5", {0, 0x1p-148, 0.25, 16, kInfinity}, {kInfinity, 0x1p74, 2, 0.25, 0}},
      {"-1", {-0.0, -4, 0x1p-148, 0x1p127, kInfinity}, {kInfinity, -0.25, kInfinity, 0x1p-127, 0}},
  }));
  CAPTURE(power);
  const RunReport report = Trial("Power x=5 power=" + power).with_input(0, x).run();
  CHECK(report.passed());
  CHECK(report.memory.outputs[0].read(0, 5) == y);
}

TEST_CASE("Power rounds its base once") {
  // The product is 1 + 2^-11 + 2^-24, whose last bit a separate multiplication loses.
  const double factor = 1 + 0x1p-12;
  Trial trial(fmt::format("Power x=1 scale={} shift={}", factor, -(1 + 0x1p-11)));
  CHECK(trial.with_input(0, {factor}).run().outputs[0].values[0] == 0x1p-24);
}

TEST_CASE("Power's tolerance fails a value that is off in its sixth digit") {
  CHECK(Trial("Power x=1 power=4").with_input(0, {3}).with_golden(0, {81}).run().passed());
  CHECK_FALSE(Trial("Power x=1 power=4").with_input(0, {3}).with_golden(0, {81.0005}).run().passed());
}

TEST_CASE("Power's generated inputs have real powers") {
  const std::string shorthand = GENERATE("power=0.5", "power=2.5 scale=-2 shift=-30", "power=-1.5 scale=0.01 shift=-1");
  CHECK(Trial("Power x=5000 " + shorthand).run().outputs[0].statistics.nans == 0);
}

}  // namespace
}  // namespace tilecalc::test
