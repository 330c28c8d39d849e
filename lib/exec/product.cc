#include "lib/exec/product.h"

#include <memory>
#include <utility>

#include "lib/base/simd/lanes.h"

namespace tilecalc::cube {
namespace {

using simd::kLanes;
using simd::Lanes;

constexpr int64_t kLineFloats = 16;

// From this depth on, float32's worst case would let a dropped block pass for rounding. So runs are short, and their
// sums are added up in float64.
constexpr int64_t kLongSum = 16384;
constexpr int64_t kRunOfLongSum = 32;

// The patch of a tile that is summed in registers, leaving a few of them for the operands.
constexpr int kPatchRows = 6;
constexpr int kPatchVectors = simd::kRegisters / 8;

struct Patch {
  const float* left;
  int64_t left_row_step;
  int64_t left_column_step;
  const float* right;
  float* sums;
  int64_t pitch;  // of `right` and of `sums`
  int64_t depth;
};

template <int kRows, int kVectors>
[[gnu::flatten]] void add_patch(const Patch& patch) {
  std::array<std::array<Lanes, kVectors>, kRows> sums;
  const float* left = patch.left;
  const float* right = patch.right;
  for (int64_t term = 0; term < patch.depth; ++term, left += patch.left_column_step, right += patch.pitch) {
#pragma GCC unroll 8
    for (int row = 0; row < kRows; ++row) {
      const Lanes factor = left[row * patch.left_row_step];
#pragma GCC unroll 8
      for (int vector = 0; vector < kVectors; ++vector) {
        sums[row][vector] = simd::multiply_add(factor, simd::load(right + (vector * kLanes)), sums[row][vector]);
      }
    }
  }
#pragma GCC unroll 8
  for (int row = 0; row < kRows; ++row) {
#pragma GCC unroll 8
    for (int vector = 0; vector < kVectors; ++vector) {
      float* target = patch.sums + (row * patch.pitch) + (vector * kLanes);
      simd::store(target, simd::load(target) + sums[row][vector]);
    }
  }
}

/// By rows and then vectors, each from 1.
constexpr auto kAddPatch = []<int... kIndex>(std::integer_sequence<int, kIndex...> /*indices*/) {
  return std::array{&add_patch<(kIndex / kPatchVectors) + 1, (kIndex % kPatchVectors) + 1>...};
}(std::make_integer_sequence<int, kPatchRows * kPatchVectors>());

/// Copies a matrix whose rows are contiguous.
void widen_rows(const Matrix& source, int64_t rows, int64_t columns, Scratch& target) {
  source.first.visit_floats([&](const auto* first) {
    for (int64_t row = 0; row < rows; ++row) simd::widen(first + (row * source.row_step), 1, columns, target.row(row));
  });
}

/// Copies a matrix whose columns are contiguous, a square of vectors at a time. It reads nothing past a column,
/// where another core may be writing.
template <class T>
[[gnu::flatten]] void widen_columns(const T* source, int64_t column_step, int64_t rows, int64_t columns,
                                    Scratch& target) {
  if (rows < kLanes) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t column = 0; column < columns; ++column) {
        target.row(row)[column] = static_cast<float>(source[(column * column_step) + row]);
      }
    }
    return;
  }
  for (int64_t column = 0; column < columns; column += kLanes) {
    for (int64_t next_row = 0; next_row < rows; next_row += kLanes) {
      const int64_t row = std::min(next_row, rows - kLanes);
      std::array<Lanes, kLanes> square;
      for (int64_t lane = 0; lane < kLanes; ++lane) {
        square[lane] = simd::load(source + (std::min(column + lane, columns - 1) * column_step) + row);
      }
      simd::transpose(square);
      for (int64_t lane = 0; lane < kLanes; ++lane) simd::store(target.row(row + lane) + column, square[lane]);
    }
  }
}

void widen_integers(const Matrix& source, int64_t rows, int64_t columns, Scratch& target) {
  for (int64_t row = 0; row < rows; ++row) {
    const auto* values = source.from(row, 0).first.as<int8_t>();
    float* floats = target.row(row);
    if (source.column_step == 1) {
      std::copy_n(values, columns, floats);
    } else {
      for (int64_t column = 0; column < columns; ++column) floats[column] = values[column * source.column_step];
    }
  }
}

}  // namespace

void Scratch::reshape(int64_t rows, int64_t columns) {
  // An odd number of lines keeps the rows out of each other's cache sets.
  pitch_ = (align_up(ceil_div(columns, kLineFloats), 2) + 1) * kLineFloats;
  const auto count = static_cast<size_t>(align_up(rows, kLineFloats) * pitch_);
  if (values_.size() < count + kLineFloats) values_.resize(count + kLineFloats);
  void* start = values_.data();
  size_t room = values_.size() * sizeof(float);
  first_ = static_cast<float*>(std::align(kLineFloats * sizeof(float), count * sizeof(float), start, room));
}

Product& Product::of_this_thread() {
  static thread_local Product product;
  return product;
}

int64_t Product::run_length() const { return depth_ > kLongSum && !is_exact_ ? kRunOfLongSum : kRun; }

void Product::start(int64_t rows, int64_t columns, int64_t depth, bool is_exact) {
  is_exact_ = is_exact;
  rows_ = rows;
  columns_ = columns;
  depth_ = depth;
  terms_added_ = 0;
  right_.reshape(run_length(), columns);
  sums_.reshape(rows, columns);
  std::fill_n(sums_.row(0), rows * sums_.pitch(), 0.0F);
  totals_.assign(depth > kLongSum || is_exact ? rows * columns : 0, 0.0);
}

void Product::start_from(const Matrix& sums) { widen_rows(sums, rows_, columns_, sums_); }

void Product::start_columns_from(const Matrix& bias) {
  if (!is_exact_) return start_from({bias.first, 0, 1});
  for (int64_t row = 0; row < rows_; ++row) std::copy_n(bias.first.as<int32_t>(), columns_, &totals_[row * columns_]);
}

void Product::start_row_from(int64_t row, float bias) { std::fill_n(sums_.row(row), columns_, bias); }

void Product::add(const Matrix& left, const Matrix& right) {
  for (const Range run : runs()) {
    const Matrix piece = right.from(run.begin, 0);
    if (is_exact_) {
      widen_integers(piece, run.size, columns_, right_);
    } else if (piece.row_step != 1) {
      widen_rows(piece, run.size, columns_, right_);
    } else {
      piece.first.visit_floats(
          [&](const auto* first) { widen_columns(first, piece.column_step, run.size, columns_, right_); });
    }
    add_run(left.from(0, run.begin), run.size);
  }
}

void Product::add_run(const Matrix& left, int64_t length) {
  // Elements of the left operand are read one at a time, so float32 needs no copy and a copy needs no transposing.
  Matrix floats = left;
  const auto widen = is_exact_ ? widen_integers : widen_rows;
  if (left.first.dtype() != Dtype::kFloat32 && left.column_step == 1) {
    left_.reshape(rows_, length);
    widen(left, rows_, length, left_);
    floats = left_.matrix();
  } else if (left.first.dtype() != Dtype::kFloat32) {
    left_.reshape(length, rows_);
    widen(left.transposed(), length, rows_, left_);
    floats = left_.matrix().transposed();
  }
  const float* left_floats = floats.first.as<float>();
  const int64_t vectors = ceil_div(columns_, kLanes);
  for (const Range across : Split::among(vectors, ceil_div(vectors, kPatchVectors))) {
    for (const Range down : Split::by_size(rows_, kPatchRows)) {
      kAddPatch[((down.size - 1) * kPatchVectors) + across.size - 1](
          {.left = left_floats + (down.begin * floats.row_step),
           .left_row_step = floats.row_step,
           .left_column_step = floats.column_step,
           .right = right_.row(0) + (across.begin * kLanes),
           .sums = sums_.row(down.begin) + (across.begin * kLanes),
           .pitch = sums_.pitch(),
           .depth = length});
    }
  }
  terms_added_ += length;
  if (!totals_.empty()) add_to_totals(terms_added_ == depth_);
}

void Product::add_to_totals(bool last) {
  for (int64_t row = 0; row < rows_; ++row) {
    float* sums = sums_.row(row);
    double* totals = &totals_[row * columns_];
    for (int64_t column = 0; column < columns_; ++column) {
      totals[column] += sums[column];
      sums[column] = last ? static_cast<float>(totals[column]) : 0.0F;
    }
  }
}

void Product::round_and_add_to_rows(const Matrix& bias) {
  bias.first.visit_floats([&]<class T>(const T* addends) {
    std::array<T, kLanes> rounded{};
    for (int64_t row = 0; row < rows_; ++row) {
      const auto addend = static_cast<float>(addends[row * bias.row_step]);
      for (float* sums = sums_.row(row); sums < sums_.row(row) + columns_; sums += kLanes) {
        simd::store(rounded.data(), simd::load(sums));
        simd::store(sums, simd::load(rounded.data()) + addend);
      }
    }
  });
}

void Product::store_exactly(Range columns, WriteView target, int64_t row_step, int64_t column_step) {
  for (int64_t row = 0; row < rows_; ++row) {
    const double* totals = &totals_[(row * columns_) + columns.begin];
    auto* elements = target.from(row * row_step).as<int32_t>();
    for (int64_t i = 0; i < columns.size; ++i) {
      elements[i * column_step] = static_cast<int32_t>(static_cast<int64_t>(totals[i]));
    }
  }
}

void Product::store(Range columns, WriteView target, int64_t row_step, int64_t column_step) {
  if (is_exact_) return store_exactly(columns, target, row_step, column_step);
  target.visit_floats([&]<class T>(T* first) {
    for (int64_t row = 0; row < rows_; ++row) {
      const float* sums = sums_.row(row) + columns.begin;
      T* elements = first + (row * row_step);
      if (column_step == 1) {
        simd::generate(elements, columns.size, [=](int64_t i) { return simd::load(sums + i); });
      } else {
        for (int64_t i = 0; i < columns.size; ++i) elements[i * column_step] = static_cast<T>(sums[i]);
      }
    }
  });
}

}  // namespace tilecalc::cube
