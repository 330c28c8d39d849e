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
  peak = std::max(peak, std::abs(value));
}

Expected Sum::expected(int64_t terms) const {
  using Float = std::numeric_limits<float>;
  const auto count = static_cast<double>(terms);
  const double underflow = count * double{Float::denorm_min()};
  // The root is for golden values from one long float32 accumulator, whose error wanders with its length.
  const double worst = (roundings(terms) * magnitude) + (std::sqrt(count) * std::abs(value));
  // Where terms cancel, partial sums stay far below the magnitude, and so do their rounding errors. The magnitude still
  // counts, for an order in which they cancel later than here, as when each of two accumulators gets one sign.
  const double of_order = std::max(16.0, std::sqrt(count) / 3) * magnitude;
  // Where they do not cancel, terms that repeat, as after a ReLU, are all rounded in one direction.
  const double largest = std::max(peak, std::abs(value));
  const double drift = magnitude > 0 ? count * largest / magnitude : 0;
  const double usual = of_order + ((roundings(terms) + std::sqrt(count) + drift) * largest);
  Expected expected{
      .value = value, .error = (0x1p-24 * worst) + underflow, .golden_error = (0x1p-24 * usual) + underflow};
  if (magnitude <= Float::max() / 2 || !std::isfinite(magnitude)) return expected;
  // In some orders, the positive terms or the negative ones overflow before the others come.
  const bool may_rise = ((magnitude + value) / 2) + expected.error > Float::max();
  const bool may_fall = ((magnitude - value) / 2) + expected.error > Float::max();
  if (may_rise) expected.alternatives.push_back({.value = Float::infinity()});
  if (may_fall) expected.alternatives.push_back({.value = -Float::infinity()});
  if (may_rise && may_fall) expected.alternatives.push_back({.value = Float::quiet_NaN()});
  return expected;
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
      if (first / kStrands % 8 == 7) sum.peak = std::max(sum.peak, std::abs(std::reduce(values.begin(), values.end())));
    }
    sum.value = std::reduce(values.begin(), values.end());
    sum.magnitude = std::reduce(magnitudes.begin(), magnitudes.end());
  }
  for (int64_t i = in_strands; i < count; ++i) sum.add(double{left[i * left_step]} * right[i]);
  return sum;
}

void SumRow::reset(int64_t count) {
  values_.assign(count, 0);
  magnitudes_.assign(count, 0);
  peaks_.assign(count, 0);
  terms_since_peaks_ = 0;
}

void SumRow::add(Range sums, double factor, const float* values, int64_t value_step, int64_t sum_step) {
  for (int64_t i = 0; i < sums.size; ++i) {
    const double term = factor * values[i * value_step];
    values_[sums.begin + (i * sum_step)] += term;
    magnitudes_[sums.begin + (i * sum_step)] += std::abs(term);
  }
  // Looking after every term would slow the reference, and a sum that climbs far takes many terms to do so.
  constexpr int64_t kTermsBetweenPeaks = 32;
  terms_since_peaks_ += sums.size;
  if (terms_since_peaks_ < kTermsBetweenPeaks * std::ssize(values_)) return;
  terms_since_peaks_ = 0;
  for (size_t i = 0; i < values_.size(); ++i) peaks_[i] = std::max(peaks_[i], std::abs(values_[i]));
}

}  // namespace tilecalc::cube
