#include "lib/analysis/run/statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace tilecalc {
namespace {

struct Totals {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  double sum = 0;
  int64_t nans = 0;

  void add(const Totals& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
    sum += other.sum;
    nans += other.nans;
  }
};

}  // namespace

Statistics statistics_of(const Tensor& tensor, Threads& threads) {
  constexpr int64_t kPiece = 8192;
  std::vector<Totals> pieces(ceil_div(tensor.elements(), kPiece));
  threads.for_each_piece(tensor.elements(), kPiece, [&](Range piece) {
    Totals totals;
    for (const double value : tensor.read(piece.begin, piece.size)) {
      totals.add(std::isnan(value) ? Totals{.nans = 1} : Totals{.min = value, .max = value, .sum = value});
    }
    pieces[piece.begin / kPiece] = totals;
  });
  Totals all;
  for (const Totals& piece : pieces) all.add(piece);

  Statistics statistics{.spread = std::nullopt, .nans = all.nans};
  if (const int64_t numbers = tensor.elements() - all.nans; numbers > 0) {
    statistics.spread = {.min = all.min, .max = all.max, .mean = all.sum / static_cast<double>(numbers)};
  }
  return statistics;
}

}  // namespace tilecalc
