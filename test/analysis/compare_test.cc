#include "lib/analysis/run/compare.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/analysis/run/statistics.h"
#include "lib/analysis/run/tolerance.h"
#include "lib/model/convert.h"
#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

Tensor tensor_of(const std::vector<double>& values, Dtype dtype) {
  Tensor tensor({.shape = {std::ssize(values)}, .dtype = dtype});
  tensor.write(0, values);
  return tensor;
}

/// Calls `visit(place, element)` for each element of the runs.
template <class Visit>
void for_each_element(const Runs& runs, Visit visit) {
  int64_t place = 0;
  for (const int64_t start : runs.starts) {
    for (int64_t i = 0; i < runs.length; ++i) visit(place++, start + i);
  }
}

TEST_CASE("a selection has each of its elements once, in runs of the same columns of one matrix") {
  Random random(3);
  for (int round = 0; round < 100; ++round) {
    const Products products{.rows = random.extent(300), .columns = random.extent(400), .terms = random.extent(1 << 24)};
    const int64_t elements = random.between(1, 3) * products.rows * products.columns;
    std::vector<int> wanted(elements, round % 2);
    std::vector<Range> some;
    for (int64_t first = 0; round % 2 == 0 && first + 16 <= elements; first += 16 * random.between(1, 9)) {
      some.push_back({.begin = first, .size = 16});
      std::fill_n(&wanted[first], 16, 1);
    }
    const Selection selection = round % 2 == 0 ? selection_of(some, products) : all_of(elements, products);
    std::vector<int> visits(elements);
    Runs runs;
    for (int64_t piece = 0; piece < selection.pieces; ++piece) {
      selection.runs_of(piece, runs);
      const auto corner_of = [&](int64_t start) {
        return std::pair(start / products.columns / products.rows, start % products.columns);
      };
      REQUIRE(corner_of(runs.starts.front()).second + runs.length <= products.columns);
      REQUIRE(std::ranges::count(runs.starts, corner_of(runs.starts.front()), corner_of) == std::ssize(runs.starts));
      REQUIRE(std::ranges::is_sorted(runs.starts));
      for_each_element(runs, [&](int64_t /*place*/, int64_t element) { ++visits.at(element); });
    }
    REQUIRE((visits == wanted));
  }
}

/// An output whose elements lie on, just inside and just outside their bounds, or are not finite.
struct Borderline {
  Borderline(Random& random, int64_t elements) {
    for (int64_t element = 0; element < elements; ++element) {
      const auto or_odd = [&](double usual) {
        return random.between(0, 200) > 0 ? usual : random.one_of({0.0, 7e4, kInfinity, -kInfinity, kNan});
      };
      const double value = or_odd(static_cast<double>(random.between(-9999, 9999)) / 7);
      const double error = std::abs(or_odd(value * random.one_of({0.0, 1e-7, 1e-3})));
      const auto nearby = [&] {
        return or_odd(value + (error * random.one_of({0.0, 0.0, 0.5, -1.0, 1.0, 1.01, -2.1})));
      };
      answers.push_back({.value = value, .error = error});
      golden_errors.push_back(error * random.one_of({0.5, 3.0}));
      actual.push_back(nearby());
      golden.push_back(nearby());
      others.push_back(random.between(0, 9) == 0 ? std::vector{OtherAnswer{0, {.value = actual.back()}}}
                                                 : std::vector<OtherAnswer>());
    }
  }

  void fill(const Runs& runs, Expected& expected) const {
    for_each_element(runs, [&](int64_t place, int64_t element) {
      expected.values[place] = answers[element].value;
      expected.errors[place] = answers[element].error;
      if (!expected.golden_errors.empty()) expected.golden_errors[place] = golden_errors[element];
      for (const OtherAnswer& other : others[element]) expected.alternatives.push_back({place, other.answer});
    });
    std::ranges::reverse(expected.alternatives);
  }

  std::vector<Answer> answers;
  std::vector<double> golden_errors;
  std::vector<double> actual;
  std::vector<double> golden;
  std::vector<std::vector<OtherAnswer>> others;
};

TEST_CASE("comparing by vectors gives what judging each element alone does") {
  const Dtype dtype = GENERATE(Dtype::kFloat32, Dtype::kFloat16, Dtype::kBfloat16);
  const bool has_golden = GENERATE(false, true);
  const Criterion criterion = GENERATE(Criterion::kDefault, Criterion::kClose);
  const Products products{.rows = 37, .columns = 301, .terms = 1};
  Random random(4);
  const Borderline output(random, products.rows * products.columns);
  const Tensor actual = tensor_of(output.actual, dtype);
  const Tensor golden = tensor_of(output.golden, dtype);

  const Tolerance tolerance(dtype, criterion, has_golden);
  ErrorCounts counts{.compared = actual.elements()};
  for (int64_t i = 0; i < actual.elements(); ++i) {
    const Mismatch pair{i, rounded_to(dtype, output.actual[i]),
                        rounded_to(dtype, has_golden ? output.golden[i] : output.answers[i].value)};
    if (same(pair.actual, pair.wanted)) continue;
    tolerance.count(pair, {output.answers[i], output.golden_errors[i], output.others[i]}, counts);
  }
  REQUIRE(counts.mismatches > 10);

  Threads threads(3);
  const Comparison found = compare(actual, has_golden ? &golden : nullptr, std::bind_front(&Borderline::fill, &output),
                                   all_of(actual.elements(), products), criterion, threads);
  CHECK(found.mismatches == counts.mismatches);
  CHECK(found.max_error == counts.max_error);
  CHECK(found.failure == tolerance.failure(counts));
}

TEST_CASE("statistics leave NaN out, and keep the sign of the first zero") {
  const int64_t count = GENERATE(3, 8, 1025, 70001);
  const double zero = GENERATE(0.0, -0.0);
  std::vector<double> values(count, 2);
  values[0] = kNan;
  values[count - 2] = zero;
  values[count - 1] = -zero;
  Threads threads(2);
  const Statistics statistics = statistics_of(tensor_of(values, Dtype::kFloat16), threads);
  const Statistics::Spread spread = statistics.spread.value_or(Statistics::Spread{kNan, kNan, kNan});
  CHECK(statistics.nans == 1);
  CHECK(spread.min == 0);
  CHECK(std::signbit(spread.min) == std::signbit(zero));
  CHECK(spread.max == (count > 3 ? 2 : 0));
  CHECK(spread.mean == 2 * static_cast<double>(count - 3) / static_cast<double>(count - 1));
}

}  // namespace
}  // namespace tilecalc::test
