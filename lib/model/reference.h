#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace tilecalc {

/// Follows each list of float64 values, so that a vector may be loaded or stored at any of them.
inline constexpr int64_t kDoubleSlack = 8;

/// A right value of one output element, before it is rounded to the output's type.
struct Answer {
  double value = 0;
  /// How far float32 arithmetic can take a correct kernel from `value`.
  double error = 0;
};

/// Another right answer: the other neighbour where float32 makes a tie, what an overflow or a pole leaves, or the
/// operator's own convention. Each stands alone, since the values between two of them are wrong.
struct OtherAnswer {
  int64_t place;  // among the runs
  Answer answer;
};

/// Elements of an output that a reference is asked for at once: runs of one length. Their places count run by run.
struct Runs {
  std::vector<int64_t> starts;  // ascending
  int64_t length = 0;

  int64_t elements() const { return std::ssize(starts) * length; }
};

/// What a reference says of some runs. Each figure has a list by place, so that loops over them take whole vectors.
struct Expected {
  std::vector<double> values;
  std::vector<double> errors;
  /// How far golden values may be from `values`, if that is less than `errors`, which are the kernel's worst case. The
  /// list is empty if there are no golden values, and otherwise starts without a limit.
  std::vector<double> golden_errors;
  std::vector<OtherAnswer> alternatives;

  /// The values and the errors are then arbitrary.
  void reset(int64_t elements, bool has_golden);

  void allow_further(int64_t place, double error) {
    errors[place] += error;
    if (!golden_errors.empty()) golden_errors[place] += error;
  }
};

/// An output that is a stack of row-major matrices, each the product of two others.
struct Products {
  int64_t rows;
  int64_t columns;
  int64_t terms;  // of an element, about
};

/// What an operator's outputs should hold. Several threads ask it at once.
struct Reference {
  std::function<void(size_t output, const Runs&, Expected&)> fill{};

  /// If the first output is such a stack, it is asked for the same columns of some rows of one matrix, since those
  /// share their operands. Any other output is asked for a single run.
  std::optional<Products> products{};

  explicit operator bool() const { return fill != nullptr; }
};

}  // namespace tilecalc
