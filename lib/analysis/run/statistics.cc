#include "lib/analysis/run/statistics.h"

#include "lib/base/simd/doubles.h"
#include "lib/tiling/split.h"

namespace tilecalc {
namespace {

using simd::Doubles;
using simd::kDoubles;

constexpr int64_t kPiece = 32768;
constexpr int64_t kBatch = 1024;
constexpr int64_t kStrands = 8;  // of a sum, whatever the width of a vector
constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Totals {
  double min = kInfinity;
  double max = -kInfinity;
  double sum = 0;
  int64_t nans = 0;

  void add(const Totals& later) {
    min = std::min(min, later.min);
    max = std::max(max, later.max);
    sum += later.sum;
    nans += later.nans;
  }
};

struct LaneTotals {
  Doubles min = simd::all(kInfinity);
  Doubles max = simd::all(-kInfinity);
  Doubles sum{};
  Doubles nans{};

  void add(Doubles values) {
    const simd::Mask is_nan = simd::is_nan(values);
    min = simd::min(min, values);
    max = simd::max(max, values);
    sum += is_nan ? 0 : values;
    nans += is_nan ? 1 : Doubles();
  }
};

/// Of 0 and -0, the extreme is whichever comes first.
double first_zero(const Tensor& tensor, Range elements) {
  std::array<double, kBatch> room;
  for (const Range batch : pieces_of(elements, kBatch)) {
    const std::span<double> values = std::span(room).first(batch.size);
    tensor.read(batch.begin, values);
    if (const auto zero = std::ranges::find(values, 0.0); zero != values.end()) return *zero;
  }
  return 0;
}

Totals totals_of(const Tensor& tensor, Range elements) {
  alignas(Doubles) std::array<double, kBatch> values;
  std::array<LaneTotals, kStrands / kDoubles> strands;
  for (const Range batch : pieces_of(elements, kBatch)) {
    tensor.read(batch.begin, std::span(values).first(batch.size));
    const int64_t whole = align_up(batch.size, kStrands);
    std::fill(values.data() + batch.size, values.data() + whole, std::numeric_limits<double>::quiet_NaN());
    for (int64_t first = 0; first < whole; first += kStrands) {
      for (size_t part = 0; part < strands.size(); ++part) {
        strands[part].add(simd::load(&values[first + (part * kDoubles)]));
      }
    }
  }
  Totals totals{.nans = elements.size - align_up(elements.size, kStrands)};
  for (const LaneTotals& part : strands) {
    for (int64_t lane = 0; lane < kDoubles; ++lane) {
      totals.add({part.min[lane], part.max[lane], part.sum[lane], static_cast<int64_t>(part.nans[lane])});
    }
  }
  for (double* extreme : {&totals.min, &totals.max}) {
    if (*extreme == 0) *extreme = first_zero(tensor, elements);
  }
  return totals;
}

}  // namespace

Statistics statistics_of(const Tensor& tensor, Threads& threads) {
  std::vector<Totals> pieces(ceil_div(tensor.elements(), kPiece));
  threads.for_each_piece(tensor.elements(), kPiece,
                         [&](Range piece) { pieces[piece.begin / kPiece] = totals_of(tensor, piece); });
  Totals all;
  for (const Totals& piece : pieces) all.add(piece);

  Statistics statistics{.spread = std::nullopt, .nans = all.nans};
  if (const int64_t numbers = tensor.elements() - all.nans; numbers > 0) {
    statistics.spread = {.min = all.min, .max = all.max, .mean = all.sum / static_cast<double>(numbers)};
  }
  return statistics;
}

}  // namespace tilecalc
