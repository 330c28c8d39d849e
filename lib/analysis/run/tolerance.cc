#include "lib/analysis/run/tolerance.h"

#include <algorithm>
#include <limits>

#include "lib/base/format.h"
#include "lib/model/convert.h"

namespace tilecalc {
namespace {

void keep_first(std::optional<Mismatch>& kept, const std::optional<Mismatch>& other) {
  if (other && (!kept || other->index < kept->index)) kept = other;
}

}  // namespace

void ErrorCounts::add(const ErrorCounts& other) {
  compared += other.compared;
  has_numbers = has_numbers || other.has_numbers;
  max_error = std::max(max_error, other.max_error);
  relative_error_sum += other.relative_error_sum;
  mismatches += other.mismatches;
  keep_first(first, other.first);
  keep_first(first_decisive, other.first_decisive);
}

void Tolerance::count(const Mismatch& pair, const ExpectedElement& expected, ErrorCounts& counts) const {
  const bool finite = std::isfinite(pair.actual) && std::isfinite(pair.wanted);
  double error = finite ? std::abs(pair.actual - pair.wanted) : std::numeric_limits<double>::infinity();
  Agreement agreement = Agreement::kDecisive;
  if (criterion_ == Criterion::kDefault && error > 0) {
    if (passes_by_default(pair, expected)) agreement = Agreement::kRight;
    if (agreement == Agreement::kRight && !finite) error = 0;
  } else if (finite && !is_integer(dtype_)) {
    const double relative = error / (std::abs(pair.wanted) + 1e-7);
    counts.relative_error_sum += relative;
    agreement = cann_agreement(pair, error, relative);
  }
  counts.max_error = std::max(counts.max_error, error);
  if (agreement == Agreement::kRight) return;
  ++counts.mismatches;
  keep_first(counts.first, pair);
  if (agreement == Agreement::kDecisive) keep_first(counts.first_decisive, pair);
}

std::optional<Mismatch> Tolerance::shown_mismatch(const ErrorCounts& counts) const {
  const double allowed_share = criterion_ == Criterion::kMsopst ? 0.05 : close_tolerance();
  const bool too_many = static_cast<double>(counts.mismatches) > allowed_share * static_cast<double>(counts.compared);
  return too_many ? counts.first : counts.first_decisive;
}

std::string Tolerance::failure(const ErrorCounts& counts) const {
  const int64_t elements = counts.compared;
  const auto count = static_cast<double>(elements);
  if (const auto shown = shown_mismatch(counts)) {
    return fmt::format("{} of {} values differ; element {} is {} and should be {}", counts.mismatches, elements,
                       shown->index, text(shown->actual), text(shown->wanted));
  }
  if (criterion_ == Criterion::kCann && elements > 0 && counts.relative_error_sum / count >= cann_threshold()) {
    return fmt::format("the mean relative error is {:.3g}, and must be below {:.3g}", counts.relative_error_sum / count,
                       cann_threshold());
  }
  return {};
}

std::string Tolerance::text(double value) const {
  return is_device_float(dtype_) ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

bool Tolerance::is_near(double value, const Answer& answer) const {
  const auto [centre, stated_error] = answer;
  if (!std::isfinite(centre)) return same(value, centre);
  const double error = std::isfinite(stated_error) ? stated_error : 0;  // no bound may accept every value
  return std::abs(value - centre) <= error ||
         (rounded_to(dtype_, centre - error) <= value && value <= rounded_to(dtype_, centre + error));
}

bool Tolerance::is_right(double value, const ExpectedElement& expected, double most_error) const {
  const auto is_near_answer = [&](const Answer& answer) {
    return is_near(value, {.value = answer.value, .error = std::min(answer.error, most_error)});
  };
  return is_near_answer(expected.answer) ||
         std::ranges::any_of(expected.alternatives, is_near_answer, &OtherAnswer::answer);
}

bool Tolerance::passes_by_default(const Mismatch& pair, const ExpectedElement& expected) const {
  constexpr double kNoLimit = std::numeric_limits<double>::infinity();
  if (!has_golden_) return is_right(pair.actual, expected, kNoLimit);
  // Golden values come from float32 arithmetic too, so each side may be off by the whole error.
  const double error = std::min(2 * expected.answer.error, expected.golden_error);
  const bool are_finite = std::isfinite(pair.actual) && std::isfinite(pair.wanted) && std::isfinite(error);
  if (are_finite && error > 0 && std::abs(pair.actual - pair.wanted) <= error + spacing(dtype_, pair.wanted)) {
    return true;
  }
  return is_right(pair.actual, expected, kNoLimit) && is_right(pair.wanted, expected, expected.golden_error);
}

double Tolerance::cann_threshold() const {
  if (dtype_ == Dtype::kFloat16) return 0x1p-10;
  return dtype_ == Dtype::kBfloat16 ? 0x1p-7 : 0x1p-13;
}

double Tolerance::close_tolerance() const { return dtype_ == Dtype::kFloat32 ? 1e-4 : 1e-3; }

Tolerance::Agreement Tolerance::cann_agreement(const Mismatch& pair, double error, double relative) const {
  if (criterion_ == Criterion::kCann) {
    return relative < 10 * cann_threshold() ? Agreement::kRight : Agreement::kDecisive;
  }
  if (criterion_ == Criterion::kClose) {
    return error <= 1e-8 + (close_tolerance() * std::abs(pair.wanted)) ? Agreement::kRight : Agreement::kMismatch;
  }
  const double measure = error < 0.01 ? error : error / std::max(std::abs(pair.actual), std::abs(pair.wanted));
  if (measure >= 0.1) return Agreement::kDecisive;
  return measure > 0.01 ? Agreement::kMismatch : Agreement::kRight;
}

}  // namespace tilecalc
