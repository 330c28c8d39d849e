#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>

#include "lib/model/reference.h"
#include "lib/model/run_report.h"

namespace tilecalc {

/// Tests equality, where 0 equals -0 and any NaN equals any other.
inline bool same(double left, double right) { return left == right || (std::isnan(left) && std::isnan(right)); }

struct Mismatch {
  int64_t index;
  double actual;
  double wanted;
};

struct ErrorCounts {
  int64_t compared = 0;
  bool has_numbers = false;  // some wanted value is finite, and not 0
  double max_error = 0;
  double relative_error_sum = 0;
  int64_t mismatches = 0;
  std::optional<Mismatch> first{};  // by index
  std::optional<Mismatch> first_decisive{};

  void add(const ErrorCounts& other);
};

/// What a reference says of one element.
struct ExpectedElement {
  Answer answer;
  double golden_error;
  std::span<const OtherAnswer> alternatives;
};

/// The criteria by which an output passes.
class Tolerance {
 public:
  Tolerance(Dtype dtype, Criterion criterion, bool has_golden)
      : dtype_(dtype), criterion_(criterion), has_golden_(has_golden) {}

  /// Judges two elements that differ, and adds them to the tally. Two 64-bit integers may be equal as float64.
  void count(const Mismatch& pair, const ExpectedElement& expected, ErrorCounts& counts) const;

  /// Returns the mismatch that fails the output, if one does.
  std::optional<Mismatch> shown_mismatch(const ErrorCounts& counts) const;

  /// Is empty if the output passes.
  std::string failure(const ErrorCounts& counts) const;

 private:
  /// A decisive mismatch fails the output by itself. Other mismatches fail it only if there are too many.
  enum class Agreement : uint8_t { kRight, kMismatch, kDecisive };

  std::string text(double value) const;
  bool is_near(double value, const Answer& answer) const;
  bool is_right(double value, const ExpectedElement& expected, double most_error) const;
  bool passes_by_default(const Mismatch& pair, const ExpectedElement& expected) const;
  double cann_threshold() const;
  double close_tolerance() const;
  Agreement cann_agreement(const Mismatch& pair, double error, double relative) const;

  Dtype dtype_;
  Criterion criterion_;
  bool has_golden_;
};

}  // namespace tilecalc
