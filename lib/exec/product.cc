#include "lib/exec/product.h"

#include <memory>
#include <numeric>

#include "lib/base/simd/streaming.h"
#include "lib/base/system/caches.h"
#include "lib/exec/patches.h"

namespace tilecalc::cube {
namespace {

using simd::kLanes;
using simd::Lanes;

constexpr int64_t kLineFloats = kCacheLineBytes / sizeof(float);

// From this depth on, float32's worst case would let a dropped block pass for rounding. So runs are short, and their
// sums are added up in float64.
constexpr int64_t kLongSum = 16384;
constexpr int64_t kRunOfLongSum = 32;

// An operand's rows are short and far apart, so the processor does not read ahead by itself. They are asked for so many
// rows early.
constexpr int64_t kRowsAtOnce = 8;

constexpr auto kAdjacentTerms = [] {
  std::array<int64_t, kRun> terms{};
  std::iota(terms.begin(), terms.end(), 0);
  return terms;
}();

/// Copies a matrix whose rows are contiguous.
template <class T>
[[gnu::flatten]] void widen_rows(const T* source, int64_t row_step, int64_t rows, int64_t columns, float* target,
                                 int64_t pitch) {
  for (int64_t row = 0; row < rows; ++row) {
    simd::prefetch_run(source, (row + kRowsAtOnce) * row_step, columns);
    simd::widen(source + (row * row_step), 1, columns, target + (row * pitch));
  }
}

/// Copies a matrix whose columns are contiguous, a square of vectors at a time. It reads nothing past a column,
/// where another core may be writing.
template <class T>
[[gnu::flatten]] void widen_columns(const T* source, int64_t column_step, int64_t rows, int64_t columns, float* target,
                                    int64_t pitch) {
  if (rows < kLanes) {
    for (int64_t row = 0; row < rows; ++row) simd::widen(source + row, column_step, columns, target + (row * pitch));
    return;
  }
  for (int64_t column = 0; column < columns; column += kLanes) {
    for (int64_t next_row = 0; next_row < rows; next_row += kLanes) {
      const int64_t row = std::min(next_row, rows - kLanes);
      std::array<Lanes, kLanes> square;
      for (int64_t lane = 0; lane < kLanes; ++lane) {
        simd::prefetch(source, ((column + kLanes + lane) * column_step) + row);
        square[lane] = simd::load(source + (std::min(column + lane, columns - 1) * column_step) + row);
      }
      simd::transpose(square);
      for (int64_t lane = 0; lane < kLanes; ++lane) simd::store(target + ((row + lane) * pitch) + column, square[lane]);
    }
  }
}

void widen_integers(const Matrix& source, int64_t rows, int64_t columns, float* target, int64_t pitch) {
  for (int64_t row = 0; row < rows; ++row) {
    const auto* values = source.from(row, 0).first.as<int8_t>();
    float* floats = target + (row * pitch);
    if (source.column_step == 1) {
      std::copy_n(values, columns, floats);
    } else {
      for (int64_t column = 0; column < columns; ++column) floats[column] = values[column * source.column_step];
    }
  }
}

/// Narrows the first `count` lanes into elements that lie `step` apart.
template <class T>
void store_apart(T* target, int64_t step, Lanes lanes, int64_t count) {
  if (step == 1) return simd::store_up_to(target, lanes, count);
  std::array<T, kLanes> narrow;
  simd::store(narrow.data(), lanes);
  for (int64_t lane = 0; lane < count; ++lane) target[lane * step] = narrow[lane];
}

/// Narrows up to a vector's length of columns, each into a row of `target`.
template <class T>
[[gnu::flatten]] void store_columns(const float* sums, int64_t sums_pitch, int64_t rows, int64_t columns, T* target,
                                    int64_t pitch, int64_t step) {
  for (const Range down : Split::by_size(rows, kLanes)) {
    std::array<Lanes, kLanes> square;
    for (int64_t lane = 0; lane < kLanes; ++lane) {
      square[lane] = simd::load(sums + (std::min(down.begin + lane, rows - 1) * sums_pitch));
    }
    simd::transpose(square);
    for (int64_t column = 0; column < columns; ++column) {
      simd::prefetch(target, ((column + kLanes) * pitch) + (down.begin * step));
      store_apart(target + (column * pitch) + (down.begin * step), step, square[column], down.size);
    }
  }
}

}  // namespace

int64_t vector_length() { return kLanes; }

int64_t cached_side() {
  const int64_t floats = Caches::of_this_machine().second / int64_t{sizeof(float)} * 3 / 4;
  const auto fits = [&](int64_t side) { return side * (side + (2 * kRun)) <= floats; };
  constexpr int64_t kStep = 64;
  int64_t side = 2 * kStep;
  while (fits(side + kStep)) side += kStep;
  return side;
}

void Scratch::reshape(int64_t rows, int64_t columns) {
  // An odd number of lines keeps the rows out of each other's cache sets.
  pitch_ = (align_up(ceil_div(columns, kLineFloats), 2) + 1) * kLineFloats;
  const auto count = static_cast<size_t>(rows * pitch_);
  if (values_.size() < count + kLineFloats) values_ = std::vector<float>(count + kLineFloats);
  void* start = values_.data();
  size_t room = values_.size() * sizeof(float);
  first_ = static_cast<float*>(std::align(kCacheLineBytes, count * sizeof(float), start, room));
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
  sums_.reshape(rows, columns);
  std::fill_n(sums_.row(0), rows * sums_.pitch(), 0.0F);
  totals_.assign(depth > kLongSum || is_exact ? rows * columns : 0, 0.0);
}

void Product::start_from(const Matrix& sums) { widen(sums, rows_, columns_, sums_.row(0), sums_.pitch()); }

void Product::start_columns_from(const Matrix& bias) {
  if (!is_exact_) return start_from({bias.first, 0, 1});
  for (int64_t row = 0; row < rows_; ++row) std::copy_n(bias.first.as<int32_t>(), columns_, &totals_[row * columns_]);
}

void Product::start_row_from(int64_t row, float bias) { std::fill_n(sums_.row(row), columns_, bias); }

/// Each row of `target` must have room for whole vectors.
void Product::widen(const Matrix& source, int64_t rows, int64_t columns, float* target, int64_t pitch) const {
  if (is_exact_) return widen_integers(source, rows, columns, target, pitch);
  source.first.visit_floats([&](const auto* first) {
    if (source.row_step == 1) return widen_columns(first, source.column_step, rows, columns, target, pitch);
    widen_rows(first, source.row_step, rows, columns, target, pitch);
  });
}

/// Rows that lie a power of two apart push each other out of the cache, so they are copied if they are read often.
Gathered Product::rows_of(const Matrix& left, int64_t length) {
  Matrix floats = left;
  if (left.first.dtype() != Dtype::kFloat32 || left.column_step != 1 || columns_ > 2 * panel_width()) {
    left_.reshape(rows_, length);
    widen(left, rows_, length, left_.row(0), left_.pitch());
    floats = left_.matrix();
  }
  row_starts_.resize(rows_);
  for (int64_t row = 0; row < rows_; ++row) row_starts_[row] = row * floats.row_step;
  return {.first = floats.first.as<float>(), .starts = row_starts_, .terms = std::span(kAdjacentTerms).first(length)};
}

void Product::add(const Matrix& left, const Matrix& right) {
  for (const Range run : runs()) add_run(rows_of(left.from(0, run.begin), run.size), right.from(run.begin, 0));
}

void Product::add_run(const Gathered& left, const Matrix& right) {
  const int64_t length = std::ssize(left.terms);
  const int64_t vectors = ceil_div(columns_, kLanes);
  const Split panels = Split::by_size(columns_, ceil_div(vectors, ceil_div(columns_, panel_width())) * kLanes);
  const auto pack = [&](Range terms, Range across, float* panel) {
    const int64_t width = align_up(across.size, kLanes);
    widen(right.from(terms.begin, across.begin), terms.size, across.size, panel + (terms.begin * width), width);
  };
  const auto multiply = [&](Range across, const float* panel) {
    add_panel(left, panel, ceil_div(across.size, kLanes), sums_.row(0) + across.begin, sums_.pitch());
  };
  // The operand is read in the order in which it lies: panel by panel if it is transposed, and otherwise row by row.
  if (right.row_step == 1) {
    right_.reshape(1, panels.inner * length);
    for (const Range across : panels) {
      pack({.size = length}, across, right_.row(0));
      multiply(across, right_.row(0));
    }
  } else {
    right_.reshape(1, vectors * kLanes * length);
    for (const Range terms : Split::by_size(length, kRowsAtOnce)) {
      for (const Range across : panels) pack(terms, across, right_.row(0) + (across.begin * length));
    }
    for (const Range across : panels) multiply(across, right_.row(0) + (across.begin * length));
  }
  end_run(length);
}

void Product::add_run(const Matrix& left, const Gathered& right) {
  add_gathered(rows_of(left, std::ssize(right.terms)), right, sums_.row(0), sums_.pitch());
  end_run(std::ssize(right.terms));
}

void Product::end_run(int64_t length) {
  terms_added_ += length;
  const bool is_last = terms_added_ == depth_;
  for (int64_t row = 0; row < rows_ && !totals_.empty(); ++row) {
    float* sums = sums_.row(row);
    double* totals = &totals_[row * columns_];
    for (int64_t column = 0; column < columns_; ++column) {
      totals[column] += sums[column];
      sums[column] = is_last ? static_cast<float>(totals[column]) : 0.0F;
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

void Product::store(WriteView target, int64_t pitch) {
  if (!is_exact_) return store(std::array{Stretch{.places = {.size = columns_}, .element = 0}}, target, pitch, 1);
  for (int64_t row = 0; row < rows_; ++row) {
    std::ranges::transform(std::span(totals_).subspan(row * columns_, columns_), target.from(row * pitch).as<int32_t>(),
                           [](double total) { return static_cast<int32_t>(static_cast<int64_t>(total)); });
  }
}

void Product::store(std::span<const Stretch> columns, WriteView target, int64_t pitch, int64_t step) {
  target.visit_floats([&]<class T>(T* first) {
    for (int64_t row = 0; row < rows_; ++row) {
      for (const auto [places, element] : columns) {
        const float* sums = sums_.row(row) + places.begin;
        T* elements = first + (row * pitch) + element;
        for (int64_t i = 0; i < places.size; i += kLanes) {
          simd::prefetch(elements, (2 * pitch) + (i * step));
          store_apart(elements + (i * step), step, simd::load(sums + i), std::min(kLanes, places.size - i));
        }
      }
    }
  });
}

void Product::store_transposed(std::span<const Stretch> rows, WriteView target, int64_t pitch, int64_t step) {
  target.visit_floats([&](auto* first) {
    for (const Range across : Split::by_size(columns_, kLanes)) {
      for (const auto& [places, element] : rows) {
        store_columns(sums_.row(places.begin) + across.begin, sums_.pitch(), places.size, across.size,
                      first + (across.begin * pitch) + element, pitch, step);
      }
    }
  });
}

}  // namespace tilecalc::cube
