#pragma once

#include <cstdint>
#include <vector>

#include "lib/model/view.h"
#include "lib/tiling/split.h"

namespace tilecalc::cube {

/// The most terms that are summed one after another, which bounds the rounding error.
inline constexpr int64_t kRun = 256;

/// A matrix inside a tensor. One of its two steps is 1.
struct Matrix {
  ReadView first;
  int64_t row_step;
  int64_t column_step;

  Matrix transposed() const { return {first, column_step, row_step}; }
  Matrix from(int64_t row, int64_t column) const {
    return {first.from((row * row_step) + (column * column_step)), row_step, column_step};
  }
};

/// Rows of float32 values, each aligned to a cache line and followed by a spare one, which a vector may spill into.
class Scratch {
 public:
  /// Keeps its memory from one shape to the next. The values are then arbitrary.
  void reshape(int64_t rows, int64_t columns);

  float* row(int64_t index) { return first_ + (index * pitch_); }
  int64_t pitch() const { return pitch_; }
  Matrix matrix() const { return {view_of(first_), pitch_, 1}; }

 private:
  std::vector<float> values_;
  float* first_ = nullptr;
  int64_t pitch_ = 0;
};

/// One output tile in the making: this machine's stand-in for L0C and the cube unit.
///
/// Terms are summed in runs, and each run's sum is then added to the tile. That bounds the rounding error of any
/// element, which the references' tolerance relies on.
class Product {
 public:
  /// Its scratch lasts as long as the thread, so that a tile allocates nothing.
  static Product& of_this_thread();

  /// Sets a tile to zero. Each of its elements is to sum `depth` terms. An exact tile is for int8 operands, with an
  /// int32 bias and output: float32 holds the sum of any run of those.
  void start(int64_t rows, int64_t columns, int64_t depth, bool is_exact = false);

  /// Takes earlier sums in place of zero.
  void start_from(const Matrix& sums);

  /// A bias in place of zero: a row with a value for each column, or a value for one row.
  void start_columns_from(const Matrix& bias);
  void start_row_from(int64_t row, float bias);

  /// Adds all the terms of `left`·`right`.
  void add(const Matrix& left, const Matrix& right);

  /// For operands that the caller gathers itself: it fills `right`, and perhaps `left`, for each of the `runs`, and
  /// then calls `add_run`. The tile is complete after the last.
  Split runs() const { return Split::by_size(depth_, run_length()); }
  Scratch& left() { return left_; }
  Scratch& right() { return right_; }
  void add_run(const Matrix& left, int64_t length);

  /// Rounds the tile to the type of `bias`, a column with a value for each row, and then adds that.
  void round_and_add_to_rows(const Matrix& bias);

  /// Rounds these columns of the tile to the type of `target`, which is a matrix with the given steps.
  void store(Range columns, WriteView target, int64_t row_step, int64_t column_step = 1);

 private:
  int64_t run_length() const;
  void add_to_totals(bool last);
  void store_exactly(Range columns, WriteView target, int64_t row_step, int64_t column_step);

  int64_t rows_ = 0;
  int64_t columns_ = 0;
  int64_t depth_ = 0;
  int64_t terms_added_ = 0;
  bool is_exact_ = false;
  Scratch left_;
  Scratch right_;
  Scratch sums_;
  std::vector<double> totals_;  // of a very long sum, or an exact one
};

}  // namespace tilecalc::cube
