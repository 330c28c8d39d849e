#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lib/base/system/threads.h"
#include "lib/model/case.h"
#include "lib/model/reference.h"
#include "lib/model/tensor.h"

// Sums of products in float64, for the references of the cube operators. The kernels use none of this.
namespace tilecalc::cube {

/// Centred, so that a sum stays small beside the terms that a wrong kernel drops or repeats.
inline constexpr ValueRange kOperandRange{.low = -1, .high = 1};

/// A tensor's values as float32: in place if it has that type, and otherwise in a copy.
class Floats {
 public:
  Floats(const Tensor& tensor, Threads& threads);

  const float* at(int64_t element) const { return values_ + element; }
  float operator[](int64_t element) const { return values_[element]; }

 private:
  std::optional<Tensor> copy_;
  const float* values_;
};

/// A short piece of each of many rows would wait for memory row by row, so each is asked for so many rows early.
inline constexpr int64_t kRowsAhead = 6;

/// Where some runs lie in a stack of products.
struct Patch {
  int64_t matrix;
  std::vector<int64_t> rows;
  Range columns;

  static Patch of(const Runs& runs, const Products& products);
};

/// A small matrix of sums. Beside its value, each has its magnitude, which is the sum of the terms' absolute values,
/// and its peak, which is the largest absolute value that it has had after a run of terms.
class Sums {
 public:
  /// The most terms that are added at once. A sum that climbs far takes many terms to do so.
  static constexpr int64_t kRun = 128;
  static constexpr int64_t kLeftPitch = kRun + kDoubleSlack;

  /// Its memory lasts as long as the thread.
  static Sums& of_this_thread();

  /// Sets every sum to zero.
  void start(int64_t rows, int64_t columns);

  /// The caller writes a run's operands here: the terms of each row, and the columns of each term.
  double* left(int64_t row) { return &left_[row * kLeftPitch]; }
  double* right(int64_t term) { return &right_[term * right_pitch_]; }
  int64_t right_pitch() const { return right_pitch_; }

  /// Adds the operands' product to the sums, and leaves the operands' absolute values in their place.
  void add_run(int64_t terms);

  /// Adds that product to a row-major matrix of the caller's, which `kDoubleSlack` follows, and changes nothing here.
  void add_product_to(double* matrix, int64_t terms) const;

  /// Adds one more term to a sum, by its place in row-major order.
  void add(int64_t place, double term) {
    values_[place] += term;
    magnitudes_[place] += term < 0 ? -term : term;
  }

  /// Gives the sums the places from `first` on. Their tolerance is what float32 arithmetic can lose on this many terms:
  /// at worst for the kernel, and in any usual order of the terms for golden values.
  void expect(int64_t terms, Expected& expected, int64_t first = 0) const;

 private:
  int64_t rows_ = 0;
  int64_t columns_ = 0;
  int64_t right_pitch_ = 0;
  std::vector<double> left_;
  std::vector<double> right_;
  std::vector<double> values_;
  std::vector<double> magnitudes_;
  std::vector<double> peaks_;
};

}  // namespace tilecalc::cube
