#include "ops/cube/reference.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace tilecalc::cube {
namespace {

/// How often a kernel may round on a term's way into a sum, its bias included. It sums in runs of up to 256 terms,
/// and a very long sum in runs of 32 whose totals it adds without loss.
double roundings(int64_t terms) {
  return static_cast<double>(2 + (terms <= 16384 ? std::min<int64_t>(terms, 256) + ceil_div(terms, 256) : 32));
}

}  // namespace

Floats::Floats(const Tensor& tensor, Threads& threads) {
  constexpr int64_t kPiece = 8192;
  if (tensor.type().dtype != Dtype::kFloat32) {
    Tensor& copy = copy_.emplace(TensorType{.shape = tensor.type().shape});
    threads.for_each_piece(tensor.elements(), kPiece,
                           [&](Range piece) { copy.write(piece.begin, tensor.read(piece.begin, piece.size)); });
  }
  values_ = reinterpret_cast<const float*>(std::as_const(copy_ ? *copy_ : tensor).bytes().data());
}

void Sum::add(double term) {
  value += term;
  magnitude += std::abs(term);
}

Expected Sum::expected(int64_t terms) const {
  using Float = std::numeric_limits<float>;
  // A partial sum may then overflow, in some orders of the terms.
  if (magnitude > Float::max() && std::isfinite(magnitude)) {
    return {.value = value, .error = Float::infinity(), .alternative = Float::quiet_NaN()};
  }
  const auto count = static_cast<double>(terms);
  // The second term is for golden values from one long float32 accumulator, whose error wanders with its length.
  const double rounding = 0x1p-24 * ((roundings(terms) * magnitude) + (std::sqrt(count) * std::abs(value)));
  return {.value = value, .error = rounding + (count * double{Float::denorm_min()})};
}

Sum dot(const float* left, int64_t left_step, const float* right, int64_t count) {
  constexpr int64_t kStrands = 16;  // independent sums, which the compiler can put in vectors
  Sum sum;
  const int64_t in_strands = left_step == 1 ? align_down(count, kStrands) : 0;
  if (in_strands > 0) {
    std::array<double, kStrands> values{};
    std::array<double, kStrands> magnitudes{};
    for (int64_t first = 0; first < in_strands; first += kStrands) {
#pragma GCC unroll 1
      for (int64_t strand = 0; strand < kStrands; ++strand) {
        const double term = double{left[first + strand]} * right[first + strand];
        values[strand] += term;
        magnitudes[strand] += std::abs(term);
      }
    }
    sum = {.value = std::reduce(values.begin(), values.end()),
           .magnitude = std::reduce(magnitudes.begin(), magnitudes.end())};
  }
  for (int64_t i = in_strands; i < count; ++i) sum.add(double{left[i * left_step]} * right[i]);
  return sum;
}

void SumRow::reset(int64_t count) {
  values_.assign(count, 0);
  magnitudes_.assign(count, 0);
}

void SumRow::add(Range sums, double factor, const float* values, int64_t value_step, int64_t sum_step) {
  for (int64_t i = 0; i < sums.size; ++i) {
    const double term = factor * values[i * value_step];
    values_[sums.begin + (i * sum_step)] += term;
    magnitudes_[sums.begin + (i * sum_step)] += std::abs(term);
  }
}

}  // namespace tilecalc::cube
