#include "lib/analysis/run/compare.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "lib/base/format.h"
#include "lib/model/convert.h"
#include "lib/tiling/split.h"

namespace tilecalc {
namespace {

/// Tests equality, where 0 equals -0 and any NaN equals any other.
bool same(double left, double right) { return left == right || (std::isnan(left) && std::isnan(right)); }

/// Two integers of 64 bits can differ and still convert to one float64.
bool differ_beyond_float64(const Tensor& actual, const Tensor* golden, int64_t element) {
  constexpr size_t kSize = sizeof(int64_t);
  const Dtype dtype = actual.type().dtype;
  return golden != nullptr && (dtype == Dtype::kInt64 || dtype == Dtype::kUint64) &&
         !std::ranges::equal(actual.bytes().subspan(element * kSize, kSize),
                             golden->bytes().subspan(element * kSize, kSize));
}

struct Mismatch {
  int64_t index;
  double actual;
  double wanted;
};

struct Tally {
  int64_t compared = 0;
  double max_error = 0;
  double relative_error_sum = 0;
  int64_t mismatches = 0;
  std::optional<Mismatch> first{};
  std::optional<Mismatch> first_decisive{};

  void add(const Tally& later) {
    compared += later.compared;
    max_error = std::max(max_error, later.max_error);
    relative_error_sum += later.relative_error_sum;
    mismatches += later.mismatches;
    if (!first) first = later.first;
    if (!first_decisive) first_decisive = later.first_decisive;
  }
};

/// A decisive mismatch fails the output by itself. Other mismatches fail it only if there are too many.
enum class Verdict : uint8_t { kRight, kMismatch, kDecisive };

class Tolerance {
 public:
  Tolerance(Dtype dtype, Criterion criterion, bool has_golden)
      : dtype_(dtype), criterion_(criterion), has_golden_(has_golden) {}

  /// Judges two elements that differ, and adds them to the tally. Two 64-bit integers may be equal as float64.
  void count(const Mismatch& pair, const Expected& expected, Tally& tally) const {
    const bool finite = std::isfinite(pair.actual) && std::isfinite(pair.wanted);
    double error = finite ? std::abs(pair.actual - pair.wanted) : std::numeric_limits<double>::infinity();
    Verdict verdict = Verdict::kDecisive;
    if (criterion_ == Criterion::kDefault && error > 0) {
      if (passes_by_default(pair, expected)) verdict = Verdict::kRight;
      if (verdict == Verdict::kRight && !finite) error = 0;
    } else if (finite && !is_integer(dtype_)) {
      const double relative = error / (std::abs(pair.wanted) + 1e-7);
      tally.relative_error_sum += relative;
      verdict = cann_verdict(pair, error, relative);
    }
    tally.max_error = std::max(tally.max_error, error);
    if (verdict == Verdict::kRight) return;
    ++tally.mismatches;
    if (!tally.first) tally.first = pair;
    if (!tally.first_decisive && verdict == Verdict::kDecisive) tally.first_decisive = pair;
  }

  std::string failure(const Tally& tally) const {
    const int64_t elements = tally.compared;
    const auto count = static_cast<double>(elements);
    const double allowed_share = criterion_ == Criterion::kMsopst ? 0.05 : close_tolerance();
    const bool too_many = static_cast<double>(tally.mismatches) > allowed_share * count;
    if (const auto shown = too_many ? tally.first : tally.first_decisive) {
      return fmt::format("{} of {} values differ; element {} is {} and should be {}", tally.mismatches, elements,
                         shown->index, text(shown->actual), text(shown->wanted));
    }
    if (criterion_ == Criterion::kCann && elements > 0 && tally.relative_error_sum / count >= cann_threshold()) {
      return fmt::format("the mean relative error is {:.3g}, and must be below {:.3g}",
                         tally.relative_error_sum / count, cann_threshold());
    }
    return {};
  }

 private:
  std::string text(double value) const {
    return is_device_float(dtype_) ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  }

  bool is_near(double value, double centre, double error) const {
    if (!std::isfinite(centre)) return same(value, centre);
    return std::abs(value - centre) <= error ||
           (rounded_to(dtype_, centre - error) <= value && value <= rounded_to(dtype_, centre + error));
  }

  bool passes_by_default(const Mismatch& pair, const Expected& expected) const {
    const auto is_right = [&](double value) {
      return is_near(value, expected.value, expected.error) ||
             (expected.alternative && is_near(value, *expected.alternative, expected.error));
    };
    if (!has_golden_) return is_right(pair.actual);
    // Golden values come from float32 arithmetic too, so each side may be off by the whole error.
    if (!std::isfinite(pair.actual) || !std::isfinite(pair.wanted)) {
      return is_near(pair.actual, expected.value, expected.error) &&
             is_near(pair.wanted, expected.value, expected.error);
    }
    const double allowed = (2 * expected.error) + spacing(dtype_, pair.wanted);
    return (expected.error > 0 && std::abs(pair.actual - pair.wanted) <= allowed) ||
           (is_right(pair.actual) && is_right(pair.wanted));
  }

  double cann_threshold() const {
    if (dtype_ == Dtype::kFloat16) return 0x1p-10;
    return dtype_ == Dtype::kBfloat16 ? 0x1p-7 : 0x1p-13;
  }

  double close_tolerance() const { return dtype_ == Dtype::kFloat32 ? 1e-4 : 1e-3; }

  Verdict cann_verdict(const Mismatch& pair, double error, double relative) const {
    if (criterion_ == Criterion::kCann) return relative < 10 * cann_threshold() ? Verdict::kRight : Verdict::kDecisive;
    if (criterion_ == Criterion::kClose) {
      return error <= 1e-8 + (close_tolerance() * std::abs(pair.wanted)) ? Verdict::kRight : Verdict::kMismatch;
    }
    const double measure = error < 0.01 ? error : error / std::max(std::abs(pair.actual), std::abs(pair.wanted));
    if (measure >= 0.1) return Verdict::kDecisive;
    return measure > 0.01 ? Verdict::kMismatch : Verdict::kRight;
  }

  Dtype dtype_;
  Criterion criterion_;
  bool has_golden_;
};

}  // namespace

Comparison compare(const Tensor& actual, const Tensor* golden, const ExpectedRun& reference, const Selection& selection,
                   Criterion criterion, Threads& threads) {
  const Dtype dtype = actual.type().dtype;
  const Tolerance tolerance(dtype, criterion, golden != nullptr);

  std::vector<Tally> tallies(selection.pieces.size());
  threads.for_each(std::ssize(tallies), [&](int64_t task) {
    Tally tally{.compared = selection.pieces[task].size};
    std::vector<Expected> expected;
    std::vector<double> values;
    std::vector<double> wanted;
    for (const auto [first, count] : pieces_of(selection.pieces[task], selection.batch)) {
      expected.resize(count);
      values.resize(count);
      wanted.resize(count);
      actual.read(first, values);
      if (reference && (golden == nullptr || criterion == Criterion::kDefault)) reference(first, expected);
      if (golden != nullptr) {
        golden->read(first, wanted);
      } else {
        std::ranges::transform(expected, wanted.begin(), &Expected::value);
        round_to(dtype, wanted);
      }
      for (int64_t i = 0; i < count; ++i) {
        if (same(values[i], wanted[i]) && !differ_beyond_float64(actual, golden, first + i)) continue;
        tolerance.count({.index = first + i, .actual = values[i], .wanted = wanted[i]}, expected[i], tally);
      }
    }
    tallies[task] = tally;
  });

  Tally all;
  for (const Tally& tally : tallies) all.add(tally);
  return {.max_error = all.max_error,
          .mismatches = all.mismatches,
          .compared = all.compared,
          .failure = tolerance.failure(all)};
}

}  // namespace tilecalc
