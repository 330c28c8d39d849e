#pragma once

#include <algorithm>
#include <cstdint>

#include "lib/base/range.h"
#include "lib/tiling/cube/fractals.h"

namespace tilecalc::sim {

using cube::kFractalBytes;
using cube::kFractalRows;

/// How many terms of an MX product share two scales.
inline constexpr int64_t kTermsOfScalePair = 64;

/// How many elements of so many bits a row of a fractal has.
constexpr int64_t fractal_columns(int64_t bits) { return 256 / bits; }

/// A rectangle of a matrix.
struct Window {
  Range rows;
  Range columns;

  Window transposed() const { return {.rows = columns, .columns = rows}; }
};

/// Where the elements of a matrix lie. Its columns are in groups of `width`, within which a row is contiguous, and its
/// rows are in bands of 16. Steps count elements.
struct Layout {
  int64_t width;
  int64_t row_step;
  int64_t band_step;
  int64_t group_step;

  static Layout of_rows(int64_t pitch) { return {INT64_MAX, pitch, kFractalRows * pitch, 0}; }

  /// CANN's Nz: each group is whole before the next starts.
  static Layout of_groups(int64_t width, int64_t group_step) {
    return {width, width, kFractalRows * width, group_step};
  }

  /// CANN's Zz: each band is whole before the next starts.
  static Layout of_bands(int64_t width, int64_t band_step) { return {width, width, band_step, kFractalRows * width}; }

  bool is_plain() const { return width == INT64_MAX; }

  int64_t offset_of(int64_t row, int64_t column) const {
    return (row / kFractalRows * band_step) + (row % kFractalRows * row_step) + (column / width * group_step) +
           (column % width);
  }

  /// Calls `function(int64_t row, Range columns, int64_t offset)` for each contiguous piece of a row, in the order in
  /// which they lie.
  template <class Function>
  void for_each_run(Window window, Function function) const {
    const int64_t height = !is_plain() && band_step > group_step ? kFractalRows : INT64_MAX;
    for (int64_t top = window.rows.begin; top < window.rows.end();) {
      const int64_t bottom = top + std::min(window.rows.end() - top, height - (top % height));
      for (int64_t column = window.columns.begin; column < window.columns.end();) {
        const Range run{.begin = column, .size = std::min(window.columns.end() - column, width - (column % width))};
        const int64_t first = offset_of(0, column);
        for (int64_t row = top; row < bottom; ++row) {
          function(row, run, first + (row / kFractalRows * band_step) + (row % kFractalRows * row_step));
        }
        column = run.end();
      }
      top = bottom;
    }
  }
};

}  // namespace tilecalc::sim
