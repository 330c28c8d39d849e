#include "lib/analysis/run/compare.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/analysis/run/generate.h"
#include "lib/base/format.h"
#include "lib/model/convert.h"
#include "lib/tiling/split.h"

namespace tilecalc {
namespace {

constexpr int64_t kLongestPiece = 32768;
constexpr int64_t kSampledRun = 16;

/// Cuts the tile's rows into runs of `kSampledRun` elements, and returns the run with its `ordinal`-th element.
Range run_at(const Region& tile, int64_t ordinal) {
  const int64_t row = ordinal / tile.length;
  const int64_t start =
      tile.offset + (row / tile.rows.count * tile.planes.stride) + (row % tile.rows.count * tile.rows.stride);
  return Split::by_size(tile.length, kSampledRun)[ordinal % tile.length / kSampledRun].shifted(start);
}

/// Tests equality, where 0 equals -0 and any NaN equals any other.
bool same(double left, double right) { return left == right || (std::isnan(left) && std::isnan(right)); }

/// Two integers of 64 bits can differ and still convert to one float64.
bool differ_beyond_float64(const Tensor& actual, const Tensor* golden, int64_t element) {
  constexpr size_t kSize = sizeof(int64_t);
  const Dtype dtype = actual.type().dtype;
  return golden != nullptr && (dtype == Dtype::kInt64 || dtype == Dtype::kUint64) &&
         !std::ranges::equal(actual.bytes().subspan(element * kSize, kSize),
                             golden->bytes().subspan(element * kSize, kSize));
}

struct Mismatch {
  int64_t index;
  double actual;
  double wanted;
};

struct ErrorCounts {
  int64_t compared = 0;
  bool has_numbers = false;  // some wanted value is finite, and not 0
  double max_error = 0;
  double relative_error_sum = 0;
  int64_t mismatches = 0;
  std::optional<Mismatch> first{};
  std::optional<Mismatch> first_decisive{};

  void add(const ErrorCounts& later) {
    compared += later.compared;
    has_numbers = has_numbers || later.has_numbers;
    max_error = std::max(max_error, later.max_error);
    relative_error_sum += later.relative_error_sum;
    mismatches += later.mismatches;
    if (!first) first = later.first;
    if (!first_decisive) first_decisive = later.first_decisive;
  }
};

/// A decisive mismatch fails the output by itself. Other mismatches fail it only if there are too many.
enum class Agreement : uint8_t { kRight, kMismatch, kDecisive };

class Tolerance {
 public:
  Tolerance(Dtype dtype, Criterion criterion, bool has_golden)
      : dtype_(dtype), criterion_(criterion), has_golden_(has_golden) {}

  /// Judges two elements that differ, and adds them to the tally. Two 64-bit integers may be equal as float64.
  void count(const Mismatch& pair, const Expected& expected, ErrorCounts& counts) const {
    const bool finite = std::isfinite(pair.actual) && std::isfinite(pair.wanted);
    double error = finite ? std::abs(pair.actual - pair.wanted) : std::numeric_limits<double>::infinity();
    Agreement agreement = Agreement::kDecisive;
    if (criterion_ == Criterion::kDefault && error > 0) {
      if (passes_by_default(pair, expected)) agreement = Agreement::kRight;
      if (agreement == Agreement::kRight && !finite) error = 0;
    } else if (finite && !is_integer(dtype_)) {
      const double relative = error / (std::abs(pair.wanted) + 1e-7);
      counts.relative_error_sum += relative;
      agreement = cann_agreement(pair, error, relative);
    }
    counts.max_error = std::max(counts.max_error, error);
    if (agreement == Agreement::kRight) return;
    ++counts.mismatches;
    if (!counts.first) counts.first = pair;
    if (!counts.first_decisive && agreement == Agreement::kDecisive) counts.first_decisive = pair;
  }

  /// Returns the mismatch that fails the output, if one does.
  std::optional<Mismatch> shown_mismatch(const ErrorCounts& counts) const {
    const double allowed_share = criterion_ == Criterion::kMsopst ? 0.05 : close_tolerance();
    const bool too_many = static_cast<double>(counts.mismatches) > allowed_share * static_cast<double>(counts.compared);
    return too_many ? counts.first : counts.first_decisive;
  }

  std::string failure(const ErrorCounts& counts) const {
    const int64_t elements = counts.compared;
    const auto count = static_cast<double>(elements);
    if (const auto shown = shown_mismatch(counts)) {
      return fmt::format("{} of {} values differ; element {} is {} and should be {}", counts.mismatches, elements,
                         shown->index, text(shown->actual), text(shown->wanted));
    }
    if (criterion_ == Criterion::kCann && elements > 0 && counts.relative_error_sum / count >= cann_threshold()) {
      return fmt::format("the mean relative error is {:.3g}, and must be below {:.3g}",
                         counts.relative_error_sum / count, cann_threshold());
    }
    return {};
  }

 private:
  std::string text(double value) const {
    return is_device_float(dtype_) ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  }

  bool is_near(double value, const Answer& answer) const {
    const auto [centre, stated_error] = answer;
    if (!std::isfinite(centre)) return same(value, centre);
    const double error = std::isfinite(stated_error) ? stated_error : 0;  // no bound may accept every value
    return std::abs(value - centre) <= error ||
           (rounded_to(dtype_, centre - error) <= value && value <= rounded_to(dtype_, centre + error));
  }

  bool is_right(double value, const Expected& expected, double most_error) const {
    const auto is_near_answer = [&](const Answer& answer) {
      return is_near(value, {.value = answer.value, .error = std::min(answer.error, most_error)});
    };
    return is_near_answer({.value = expected.value, .error = expected.error}) ||
           std::ranges::any_of(expected.alternatives, is_near_answer);
  }

  bool passes_by_default(const Mismatch& pair, const Expected& expected) const {
    constexpr double kNoLimit = std::numeric_limits<double>::infinity();
    if (!has_golden_) return is_right(pair.actual, expected, kNoLimit);
    // Golden values come from float32 arithmetic too, so each side may be off by the whole error.
    const double error = std::min(2 * expected.error, expected.golden_error);
    const bool are_finite = std::isfinite(pair.actual) && std::isfinite(pair.wanted) && std::isfinite(error);
    if (are_finite && error > 0 && std::abs(pair.actual - pair.wanted) <= error + spacing(dtype_, pair.wanted)) {
      return true;
    }
    return is_right(pair.actual, expected, kNoLimit) && is_right(pair.wanted, expected, expected.golden_error);
  }

  double cann_threshold() const {
    if (dtype_ == Dtype::kFloat16) return 0x1p-10;
    return dtype_ == Dtype::kBfloat16 ? 0x1p-7 : 0x1p-13;
  }

  double close_tolerance() const { return dtype_ == Dtype::kFloat32 ? 1e-4 : 1e-3; }

  Agreement cann_agreement(const Mismatch& pair, double error, double relative) const {
    if (criterion_ == Criterion::kCann) {
      return relative < 10 * cann_threshold() ? Agreement::kRight : Agreement::kDecisive;
    }
    if (criterion_ == Criterion::kClose) {
      return error <= 1e-8 + (close_tolerance() * std::abs(pair.wanted)) ? Agreement::kRight : Agreement::kMismatch;
    }
    const double measure = error < 0.01 ? error : error / std::max(std::abs(pair.actual), std::abs(pair.wanted));
    if (measure >= 0.1) return Agreement::kDecisive;
    return measure > 0.01 ? Agreement::kMismatch : Agreement::kRight;
  }

  Dtype dtype_;
  Criterion criterion_;
  bool has_golden_;
};

}  // namespace

Selection all_of(int64_t elements, int64_t terms) {
  constexpr int64_t kTermsOfPiece = int64_t{1} << 25;
  constexpr int64_t kBatchInFirstCache = 1024;
  const int64_t piece_size = std::clamp(kTermsOfPiece / std::max<int64_t>(terms, 1), kSampledRun, kLongestPiece);
  // Neighbouring sums share operands, which a reference prepares once for a batch.
  Selection selection{.pieces = {}, .batch = terms > 0 ? piece_size : kBatchInFirstCache};
  for (const Range piece : pieces_of({.size = elements}, piece_size)) selection.pieces.push_back(piece);
  return selection;
}

Selection sample_of(std::span<const Region> tiles, int64_t terms, uint64_t seed) {
  // Scattered runs cost more for each term than whole rows do.
  constexpr int64_t kTermsOfSample = kMostVerifiedMultiplyAdds / 8;
  constexpr int64_t kMostRuns = 65536;
  const int64_t affordable = std::min(kTermsOfSample / kSampledRun / std::max<int64_t>(terms, 1), kMostRuns);
  const int64_t seeded_runs = 1 + (affordable / std::max<int64_t>(std::ssize(tiles), 1));
  std::vector<Range> runs;
  for (const Region& tile : tiles) {
    runs.push_back(run_at(tile, 0));
    runs.push_back(run_at(tile, tile.elements() - 1));
    const uint64_t stream = split_mix(seed, tile.offset);
    for (int64_t run = 0; run < seeded_runs; ++run) {
      runs.push_back(run_at(tile, static_cast<int64_t>(split_mix(stream, run) % tile.elements())));
    }
  }
  std::ranges::sort(runs, {}, &Range::begin);
  const auto repeats = std::ranges::unique(runs, {}, &Range::begin);
  runs.erase(repeats.begin(), repeats.end());
  return {.pieces = std::move(runs), .batch = kSampledRun};
}

Comparison compare(const Tensor& actual, const Tensor* golden, const ExpectedRun& reference, const Selection& selection,
                   Criterion criterion, Threads& threads) {
  const Dtype dtype = actual.type().dtype;
  const Tolerance tolerance(dtype, criterion, golden != nullptr);

  std::vector<ErrorCounts> counts_of_pieces(selection.pieces.size());
  threads.for_each(std::ssize(counts_of_pieces), [&](int64_t task) {
    ErrorCounts counts{.compared = selection.pieces[task].size};
    std::vector<Expected> expected;
    std::vector<double> values;
    std::vector<double> wanted;
    for (const auto [first, count] : pieces_of(selection.pieces[task], selection.batch)) {
      expected.resize(count);
      values.resize(count);
      wanted.resize(count);
      actual.read(first, values);
      if (reference && (golden == nullptr || criterion == Criterion::kDefault)) reference(first, expected);
      if (golden != nullptr) {
        golden->read(first, wanted);
      } else {
        std::ranges::transform(expected, wanted.begin(), &Expected::value);
        round_to(dtype, wanted);
      }
      counts.has_numbers = counts.has_numbers ||
                           std::ranges::any_of(wanted, [](double value) { return std::isfinite(value) && value != 0; });
      for (int64_t i = 0; i < count; ++i) {
        if (same(values[i], wanted[i]) && !differ_beyond_float64(actual, golden, first + i)) continue;
        tolerance.count({.index = first + i, .actual = values[i], .wanted = wanted[i]}, expected[i], counts);
      }
    }
    counts_of_pieces[task] = counts;
  });

  ErrorCounts all;
  for (const ErrorCounts& counts : counts_of_pieces) all.add(counts);
  return {
      .max_error = all.max_error,
      .mismatches = all.mismatches,
      .compared = all.compared,
      .only_zeros = all.compared > 0 && !all.has_numbers,
      .failure = tolerance.failure(all),
      .failed_element = tolerance.shown_mismatch(all).value_or(Mismatch{.index = -1, .actual = 0, .wanted = 0}).index};
}

}  // namespace tilecalc
