#include "ops/cube/reference.h"

#include <utility>

#include "lib/base/simd/doubles.h"
#include "lib/model/convert.h"
#include "lib/tiling/split.h"

namespace tilecalc::cube {
namespace {

using simd::Doubles;
using simd::kDoubles;
using Float = std::numeric_limits<float>;

// The part of a product that is summed in registers. Eigen's product would copy both operands again, and take half as
// long again.
constexpr int kPartRows = 6;
constexpr int kPartVectors = simd::kRegisters / 8;

struct Part {
  const double* left;
  const double* right;
  int64_t right_pitch;
  int64_t terms;
  double* sums;
  int64_t pitch;
  int64_t columns;
};

template <int kRows, int kVectors>
void add_part(const Part& given) {
  const Part part = given;
  std::array<std::array<Doubles, kVectors>, kRows> sums{};
  for (int64_t term = 0; term < part.terms; ++term) {
#pragma GCC unroll 8
    for (int row = 0; row < kRows; ++row) {
      const Doubles factor = simd::all(part.left[(row * Sums::kLeftPitch) + term]);
#pragma GCC unroll 8
      for (int vector = 0; vector < kVectors; ++vector) {
        const Doubles right = simd::load(part.right + (term * part.right_pitch) + (vector * kDoubles));
        sums[row][vector] = simd::multiply_add(factor, right, sums[row][vector]);
      }
    }
  }
#pragma GCC unroll 8
  for (int vector = 0; vector < kVectors; ++vector) {
    const simd::Mask is_column = simd::first_doubles(part.columns - (vector * kDoubles));
#pragma GCC unroll 8
    for (int row = 0; row < kRows; ++row) {
      double* target = part.sums + (row * part.pitch) + (vector * kDoubles);
      simd::store(target, simd::load(target) + (is_column ? sums[row][vector] : 0));
    }
  }
}

/// By rows and then vectors, each from 1.
constexpr auto kAddPart = []<int... kIndex>(std::integer_sequence<int, kIndex...> /*indices*/) {
  return std::array{&add_part<(kIndex / kPartVectors) + 1, (kIndex % kPartVectors) + 1>...};
}(std::make_integer_sequence<int, kPartRows * kPartVectors>());

/// How often a kernel may round on a term's way into a sum, its bias included. It sums in runs of up to 256 terms,
/// and a very long sum in runs of 32 whose totals it adds without loss.
double roundings(int64_t terms) {
  return static_cast<double>(2 + (terms <= 16384 ? std::min<int64_t>(terms, 256) + ceil_div(terms, 256) : 32));
}

void make_absolute(double* values, int64_t count) {
  for (int64_t i = 0; i < count; i += kDoubles) simd::store(values + i, simd::abs(simd::load(values + i)));
}

/// In some orders, the positive terms or the negative ones overflow before the others come.
void allow_overflow(int64_t place, double magnitude, Expected& expected) {
  const double value = expected.values[place];
  const bool may_rise = ((magnitude + value) / 2) + expected.errors[place] > Float::max();
  const bool may_fall = ((magnitude - value) / 2) + expected.errors[place] > Float::max();
  if (may_rise) expected.alternatives.push_back({place, {.value = Float::infinity()}});
  if (may_fall) expected.alternatives.push_back({place, {.value = -Float::infinity()}});
  if (may_rise && may_fall) expected.alternatives.push_back({place, {.value = Float::quiet_NaN()}});
}

}  // namespace

Floats::Floats(const Tensor& tensor, Threads& threads) {
  constexpr int64_t kPiece = 65536;
  if (tensor.type().dtype != Dtype::kFloat32) {
    auto* copy = reinterpret_cast<float*>(copy_.emplace(TensorType{.shape = tensor.type().shape}).bytes().data());
    threads.for_each_piece(tensor.elements(), kPiece, [&](Range piece) {
      const ReadView source = ReadView(tensor.type().dtype, tensor.bytes().data()).from(piece.begin);
      if (source.dtype() != Dtype::kInt8) return read_floats(source, std::span(copy + piece.begin, piece.size));
      std::copy_n(source.as<int8_t>(), piece.size, copy + piece.begin);
    });
  }
  values_ = reinterpret_cast<const float*>(std::as_const(copy_ ? *copy_ : tensor).bytes().data());
}

Patch Patch::of(const Runs& runs, const Products& products) {
  const int64_t first = runs.starts.front();
  Patch patch{.matrix = first / products.columns / products.rows,
              .rows = {},
              .columns = {.begin = first % products.columns, .size = runs.length}};
  for (const int64_t start : runs.starts) patch.rows.push_back(start / products.columns % products.rows);
  return patch;
}

Sums& Sums::of_this_thread() {
  static thread_local Sums sums;
  return sums;
}

void Sums::start(int64_t rows, int64_t columns) {
  rows_ = rows;
  columns_ = columns;
  right_pitch_ = (ceil_div(columns, kDoubleSlack) | 1) * kDoubleSlack;  // odd, for the sake of the cache's sets
  left_.resize(std::max<size_t>(left_.size(), rows * kLeftPitch));
  right_.resize(std::max<size_t>(right_.size(), (kRun * right_pitch_) + kDoubleSlack));
  for (std::vector<double>* list : {&values_, &magnitudes_, &peaks_}) list->assign((rows * columns) + kDoubleSlack, 0);
}

void Sums::add_product_to(double* matrix, int64_t terms) const {
  const int64_t vectors = ceil_div(columns_, kDoubles);
  for (const Range across : Split::among(vectors, ceil_div(vectors, kPartVectors))) {
    const int64_t column = across.begin * kDoubles;
    for (const Range down : Split::by_size(rows_, kPartRows)) {
      kAddPart[((down.size - 1) * kPartVectors) + across.size - 1]({.left = &left_[down.begin * kLeftPitch],
                                                                    .right = &right_[column],
                                                                    .right_pitch = right_pitch_,
                                                                    .terms = terms,
                                                                    .sums = matrix + (down.begin * columns_) + column,
                                                                    .pitch = columns_,
                                                                    .columns = columns_ - column});
    }
  }
}

void Sums::add_run(int64_t terms) {
  add_product_to(values_.data(), terms);
  for (int64_t row = 0; row < rows_; ++row) make_absolute(left(row), terms);
  make_absolute(right(0), terms * right_pitch_);
  add_product_to(magnitudes_.data(), terms);
  const double* values = values_.data();
  double* peaks = peaks_.data();
  for (int64_t i = 0, count = rows_ * columns_; i < count; i += kDoubles) {
    simd::store(peaks + i, simd::max(simd::load(peaks + i), simd::abs(simd::load(values + i))));
  }
}

void Sums::expect(int64_t terms, Expected& expected, int64_t first) const {
  const auto count = static_cast<double>(terms);
  const double root = std::sqrt(count);
  const double rounded = roundings(terms);
  const double underflow = count * double{Float::denorm_min()};
  for (int64_t i = 0, sums = rows_ * columns_; i < sums; i += kDoubles) {
    const Doubles value = simd::load(&values_[i]);
    const Doubles magnitude = simd::load(&magnitudes_[i]);
    // The root is for golden values from one long float32 accumulator, whose error wanders with its length.
    const Doubles worst = (rounded * magnitude) + (root * simd::abs(value));
    simd::store(&expected.values[first + i], value);
    simd::store(&expected.errors[first + i], (0x1p-24 * worst) + underflow);
    simd::for_each_set((magnitude > double{Float::max() / 2}) & simd::is_finite(magnitude), sums - i,
                       [&](int64_t lane) { allow_overflow(first + i + lane, magnitudes_[i + lane], expected); });
    if (expected.golden_errors.empty()) continue;
    // Where terms cancel, partial sums stay far below the magnitude, and so do their rounding errors. The magnitude
    // still counts, for an order in which they cancel later than here, as when each of two accumulators gets one sign.
    const Doubles of_order = std::max(16.0, root / 3) * magnitude;
    // Where they do not cancel, terms that repeat, as after a ReLU, are all rounded in one direction.
    const Doubles largest = simd::max(simd::load(&peaks_[i]), simd::abs(value));
    const Doubles drift = magnitude > 0 ? count * largest / magnitude : 0;
    const Doubles usual = of_order + ((rounded + root + drift) * largest);
    simd::store(&expected.golden_errors[first + i], (0x1p-24 * usual) + underflow);
  }
}

}  // namespace tilecalc::cube
