#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "lib/analysis/run/compare.h"
#include "lib/analysis/run/generate.h"
#include "lib/model/convert.h"
#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

/// The value of a positive 16-bit float, from its definition.
double decoded(int bits, int fraction_bits) {
  const int bias = (1 << (14 - fraction_bits)) - 1;
  const int exponent = bits >> fraction_bits;
  const int significand = (bits % (1 << fraction_bits)) + (exponent > 0 ? 1 << fraction_bits : 0);
  return std::ldexp(significand, std::max(exponent, 1) - bias - fraction_bits);
}

TEST_CASE("every finite 16-bit float widens exactly, and each midpoint narrows to even") {
  const auto [dtype, fraction_bits] = GENERATE(table<Dtype, int>({{Dtype::kFloat16, 10}, {Dtype::kBfloat16, 7}}));
  const int count = 0x8000 - (1 << fraction_bits);  // the next is infinity
  std::vector<uint16_t> patterns(count);
  std::iota(patterns.begin(), patterns.end(), 0);
  std::vector<double> values;
  std::vector<double> midpoints;
  std::vector<uint16_t> even_neighbours;
  for (const int bits : patterns) {
    values.push_back(decoded(bits, fraction_bits));
    midpoints.push_back((values.back() + decoded(bits + 1, fraction_bits)) / 2);
    even_neighbours.push_back(bits + (bits % 2));
  }

  Tensor tensor({.shape = {count}, .dtype = dtype});
  std::memcpy(tensor.bytes().data(), patterns.data(), tensor.bytes().size());
  CHECK((tensor.read(0, count) == values));
  tensor.write(0, midpoints);
  CHECK(std::ranges::equal(tensor.bytes(), std::as_bytes(std::span(even_neighbours))));
}

TEST_CASE("generated values follow SplitMix64, so they are the same on every machine") {
  Threads threads(1);
  Tensor tensor({.shape = {3}, .dtype = Dtype::kInt32});
  generate(tensor, {.low = 0, .high = 999}, 0, 0, threads);
  CHECK(tensor.read(0, 3) == std::vector<double>{652, 701, 387});
}

TEST_CASE("generated values stay inside a range whose ends the type cannot hold") {
  Threads threads(2);
  Tensor tensor({.shape = {50000}, .dtype = GENERATE(Dtype::kBfloat16, Dtype::kFloat16, Dtype::kInt32)});
  generate(tensor, {.low = 0.1, .high = 3.3}, 5, 0, threads);
  const auto [least, most] = std::ranges::minmax(tensor.read(0, tensor.elements()));
  CHECK(least >= 0.1);
  CHECK(most <= 3.3);
  CHECK(most >= 3);
}

TEST_CASE("CANN's criteria bound the error and the share of elements as their tools do") {
  const auto [criterion, wrong, error, passes] = GENERATE(table<Criterion, int, double, bool>({
      {Criterion::kDefault, 1, 1e-6, false},
      {Criterion::kCann, 1, 1e-3, true},
      {Criterion::kCann, 1, 1.3e-3, false},
      {Criterion::kCann, 20000, 1e-4, true},
      {Criterion::kCann, 20000, 1.3e-4, false},
      {Criterion::kClose, 20000, 0.9e-4, true},
      {Criterion::kClose, 2, 0.5, true},
      {Criterion::kClose, 3, 1.1e-4, false},
      {Criterion::kMsopst, 1000, 0.05, true},
      {Criterion::kMsopst, 1001, 0.05, false},
      {Criterion::kMsopst, 1, 0.2, false},
      {Criterion::kMsopst, 1, std::nan(""), false},
  }));
  CAPTURE(to_text(criterion), wrong, error);
  std::vector<double> values(20000, 1);
  std::fill_n(values.begin(), wrong, 1 + error);
  Tensor actual({.shape = {20000}});
  actual.write(0, values);
  Threads threads(2);
  const auto ones = [](const Runs& /*runs*/, Expected& expected) {
    std::ranges::fill(expected.values, 1);
    std::ranges::fill(expected.errors, 0);
  };
  CHECK(compare(actual, nullptr, ones, all_of(actual.elements()), criterion, threads).failure.empty() == passes);
}

}  // namespace
}  // namespace tilecalc::test
