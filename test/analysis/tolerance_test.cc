#include <algorithm>
#include <random>
#include <vector>

#include "lib/base/format.h"
#include "lib/model/convert.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

bool passes(const Sandbox& box, std::string_view text) {
  box.write("c.json", text);
  const Outcome outcome = box.run("tilecalc run c.json");
  REQUIRE(outcome.code <= 1);
  return outcome.code == 0;
}

TEST_CASE("near a pole or an overflow, only what float32 can give passes") {
  const Sandbox box;
  const auto power = [&](std::string_view attributes, std::string_view x, std::string_view y) {
    return passes(box,
                  fmt::format(R"({{"op": "Power", "attrs": {{{}}}, "inputs": {{"x": {{"data": [{}], "dtype": "fp32"}}}},
      "outputs": {{"y": {{"data": [{}]}}}}}})",
                              attributes, x, y));
  };
  // 0.2 in float32 is 0.2 + 2^-26 / 5, so the base is 2^-26, or 0 if the product is rounded first.
  constexpr std::string_view kPole = R"("power": -1, "scale": 5, "shift": -1)";
  for (const std::string_view y : {"67108864", R"("inf")"}) CHECK(power(kPole, "0.2", y));
  for (const std::string_view y : {"-3", "0", "1e9", "3e7", R"("nan")", R"("-inf")"}) CHECK(!power(kPole, "0.2", y));
  CHECK(!power(R"("power": 1e8, "scale": 5)", "0.2", "-50"));

  const auto product = [&](std::string_view a, std::string_view b, std::string_view c) {
    return passes(
        box, fmt::format(R"({{"op": "Matmul", "attrs": {{"transpose_b": true}}, "outputs": {{"c": {{"data": [{}]}}}},
      "inputs": {{"a": {{"data": [[{}]], "dtype": "fp32"}}, "b": {{"data": [[{}]], "dtype": "fp32"}}}}}})",
                         c, a, b));
  };
  CHECK(product("3e30", "2e10", R"("inf")"));
  for (const std::string_view c : {"1", "3e38", R"("-inf")", R"("nan")"}) CHECK(!product("3e30", "2e10", c));
  for (const std::string_view c : {"3e38", R"("inf")"}) CHECK(product("3e38, 3e38, -3e38", "1, 1, 1", c));
  CHECK(!product("3e38, 3e38, -3e38", "1, 1, 1", "1"));
}

/// Adds the products in `lanes` float32 accumulators, after rounding the operands to `dtype`.
float golden_of(const std::vector<float>& a, const std::vector<float>& b, size_t column, size_t lanes, Dtype dtype) {
  std::vector<float> sums(lanes);
  for (size_t k = 0; k < a.size(); ++k) {
    sums[k % lanes] += static_cast<float>(rounded_to(dtype, a[k]) * rounded_to(dtype, b[(column * a.size()) + k]));
  }
  float total = 0;
  for (const float sum : sums) total += sum;
  return total;
}

TEST_CASE("a long product passes golden values from float32 in any usual order, and none from float16 operands") {
  constexpr size_t kColumns = 32;
  const Sandbox box;
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  const auto uniform = [&] { return static_cast<float>(random() % (1U << 24U)) * 0x1p-24F; };
  const size_t depth = GENERATE(512, 4096, 16384);
  const std::string_view signs = GENERATE("random", "in halves", "alternating", "repeating");
  CAPTURE(depth, signs);
  // As after a ReLU and a shift, most values of the last kind are one number.
  const auto operand = [&] { return signs == "repeating" ? std::max((5 * uniform()) - 3, 0.0F) - 0.2F : uniform(); };
  std::vector<float> a(depth);
  std::vector<float> b(depth * kColumns);
  for (size_t k = 0; k < depth; ++k) {
    const bool is_negative = (signs == "random" && uniform() < 0.5F) || (signs == "in halves" && k >= depth / 2) ||
                             (signs == "alternating" && k % 2 == 1);
    a[k] = (is_negative ? -1.0F : 1.0F) * operand();
  }
  for (float& value : b) value = operand();
  const auto write = [&](const std::string& name, const std::vector<float>& values) {
    box.write(name, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  };
  write("a.bin", a);
  write("b.bin", b);
  const auto code_with = [&](size_t lanes, Dtype dtype) {
    std::vector<float> c(kColumns);
    for (size_t column = 0; column < kColumns; ++column) c[column] = golden_of(a, b, column, lanes, dtype);
    write("c.bin", c);
    return box
        .run(fmt::format("tilecalc run Matmul a=1x{0} b={1}x{0} transpose_b=true --input a=a.bin --input b=b.bin "
                         "--golden c=c.bin",
                         depth, kColumns))
        .code;
  };
  for (const size_t lanes : {1, 2, 16}) CHECK(code_with(lanes, Dtype::kFloat32) == 0);
  if (signs == "random") CHECK(code_with(1, Dtype::kFloat16) == 1);
}

TEST_CASE("golden values for an output that is masked off fail the run") {
  const Sandbox box;
  const std::string run =
      "head -c 8 /dev/zero > g.bin; tilecalc run BatchNormGrad x=2,2,2,2:NCHW is_training=false "
      "--golden scale_backprop=g.bin";
  const Outcome outcome = box.run(run);
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.out, has_text("scale_backprop: golden values are given, but the case masks this output off"));
  CHECK(box.run(run + " --no-verify").code == 0);
}

TEST_CASE("a comparison of nothing but zeros or NaNs says so") {
  const Sandbox box;
  for (const std::string_view values : {"0, 0", R"("nan", 0)"}) {
    box.write("c.json", fmt::format(R"({{"op": "Round", "inputs": {{"x": {{"data": [{}], "dtype": "fp32"}}}},
      "expect": {{"status": "ok"}}}})",
                                    values));
    for (const std::string_view command : {"run", "run --json", "run --get run.passed", "check --run"}) {
      CHECK_THAT(box.output_of(fmt::format("tilecalc {} c.json 2>&1", command)), has_text("only zeros"));
    }
  }
  CHECK_THAT(box.output_of("tilecalc run Round x=64"), !has_text("only zeros"));
}

TEST_CASE("the memory of a reference counts against the limit") {
  const std::string run = "tilecalc run BatchNormGrad x=1,100000,1,1:fp16:NCHW is_training=false --max-memory 3M";
  CHECK_THAT(Sandbox().run(run).err, has_text("--max-memory allows 3 MiB"));
  CHECK(Sandbox().run(run + " --no-verify").code == 0);
}

}  // namespace
}  // namespace tilecalc::test
