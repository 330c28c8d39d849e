#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/model/view.h"
#include "lib/tiling/split.h"

namespace tilecalc::cube {

/// The most terms that are summed one after another, which bounds the rounding error.
inline constexpr int64_t kRun = 256;

/// How many floats this machine's vectors hold.
int64_t vector_length();

/// The side of a square tile that stays in this machine's second cache, together with a run of each operand.
int64_t cached_side();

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

/// An operand that is read where it lies, as the pixels under a filter are. Each of `starts` is a row of a left
/// operand, or a vector's worth of adjacent columns of a right one. A term of it is at `first[start + term]`.
struct Gathered {
  const float* first;
  std::span<const int64_t> starts;
  std::span<const int64_t> terms;
};

/// Adjacent places on one side of a copy, and where the first of them is on the other.
struct Stretch {
  Range places;
  int64_t element;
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
/// element, which the references' tolerance relies on. No bit depends on the tile's shape, or on an operand's side.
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

  /// For operands that the caller gathers itself: it calls one of these for each of the `runs`, in order.
  Split runs() const { return Split::by_size(depth_, run_length()); }
  void add_run(const Gathered& left, const Matrix& right);
  void add_run(const Matrix& left, const Gathered& right);

  /// Rounds the tile to the type of `bias`, a column with a value for each row, and then adds that.
  void round_and_add_to_rows(const Matrix& bias);

  /// Rounds the tile to the type of `target`, whose rows lie `pitch` apart.
  void store(WriteView target, int64_t pitch);

  /// The same for some stretches of the columns, whose neighbours lie `step` apart in a row of `target`.
  void store(std::span<const Stretch> columns, WriteView target, int64_t pitch, int64_t step);

  /// The same for stretches of the rows, so that each column of the tile goes into a row of `target`.
  void store_transposed(std::span<const Stretch> rows, WriteView target, int64_t pitch, int64_t step);

 private:
  int64_t run_length() const;
  Gathered rows_of(const Matrix& left, int64_t length);
  void widen(const Matrix& source, int64_t rows, int64_t columns, float* target, int64_t pitch) const;
  void end_run(int64_t length);

  int64_t rows_ = 0;
  int64_t columns_ = 0;
  int64_t depth_ = 0;
  int64_t terms_added_ = 0;
  bool is_exact_ = false;
  Scratch left_;
  Scratch right_;
  Scratch sums_;
  std::vector<int64_t> row_starts_;
  std::vector<double> totals_;  // of a very long sum, or an exact one
};

}  // namespace tilecalc::cube
