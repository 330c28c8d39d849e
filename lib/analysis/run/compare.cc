#include "lib/analysis/run/compare.h"

#include "lib/analysis/run/tolerance.h"
#include "lib/base/simd/doubles.h"
#include "lib/model/convert.h"
#include "lib/tiling/split.h"

namespace tilecalc {
namespace {

using simd::Doubles;
using simd::kDoubles;
using simd::load;

static_assert(kDoubles <= kDoubleSlack);

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The lists of one piece. They last as long as the thread, so that a piece allocates nothing.
struct Lists {
  Runs runs;
  Expected expected;
  std::vector<double> actual;
  std::vector<double> wanted;
};

/// Compares piece after piece. Vector code passes the elements that are plainly right, and `Tolerance` judges the rest.
class Comparer {
 public:
  Comparer(const Tensor& actual, const Tensor* golden, const OutputReference& reference, Criterion criterion,
           Lists& lists)
      : actual_(actual),
        golden_(golden),
        reference_(reference),
        dtype_(actual.type().dtype),
        is_default_(criterion == Criterion::kDefault),
        tolerance_(dtype_, criterion, golden != nullptr),
        lists_(lists) {}

  void compare(ErrorCounts& counts) {
    const int64_t count = lists_.runs.elements();
    fill_lists(count);
    counts.compared += count;
    counts.has_numbers =
        counts.has_numbers || std::ranges::any_of(std::span(lists_.wanted).first(count),
                                                  [](double value) { return std::isfinite(value) && value != 0; });
    if (golden_ != nullptr && (dtype_ == Dtype::kInt64 || dtype_ == Dtype::kUint64)) {
      for (int64_t place = 0; place < count; ++place) {
        if (differ_in_bytes(*golden_, element_at(place))) judge(place, counts);
      }
      return;
    }
    const double* values = lists_.expected.values.data();
    const double* errors = lists_.expected.errors.data();
    const double* golden_errors = lists_.expected.golden_errors.data();
    if (!is_default_) return sift(count, counts, [](int64_t, Doubles, Doubles) { return simd::Mask(); });
    if (golden_ == nullptr) {
      return sift(count, counts, [=](int64_t i, Doubles actual, Doubles /*distance*/) {
        return (simd::abs(actual - load(values + i)) <= load(errors + i)) & (load(errors + i) < kInfinity);
      });
    }
    sift(count, counts, [=](int64_t i, Doubles /*actual*/, Doubles distance) {
      const Doubles error = simd::min(2 * load(errors + i), load(golden_errors + i));
      return (distance <= error) & (error < kInfinity);
    });
  }

 private:
  int64_t element_at(int64_t place) const {
    return lists_.runs.starts[place / lists_.runs.length] + (place % lists_.runs.length);
  }

  void read(const Tensor& tensor, std::vector<double>& values) const {
    const Runs& runs = lists_.runs;
    for (int64_t run = 0; run < std::ssize(runs.starts); ++run) {
      tensor.read(runs.starts[run], std::span(values).subspan(run * runs.length, runs.length));
    }
  }

  void fill_lists(int64_t count) {
    auto& [runs, expected, actual, wanted] = lists_;
    expected.reset(count, golden_ != nullptr);
    if (reference_ && (golden_ == nullptr || is_default_)) {
      reference_(runs, expected);
      std::ranges::sort(expected.alternatives, {}, &OtherAnswer::place);
    } else {
      std::ranges::fill(expected.values, 0);
      std::ranges::fill(expected.errors, 0);
    }
    for (std::vector<double>* list : {&actual, &wanted}) {
      list->resize(count + kDoubleSlack);
      std::fill_n(list->begin() + count, kDoubleSlack, 0);  // the lanes past the end are equal
    }
    read(actual_, actual);
    if (golden_ != nullptr) return read(*golden_, wanted);
    round_to(dtype_, std::span(expected.values).first(count), wanted.data());
  }

  /// `is_near(place, actual, distance from wanted)` may be true only of what the tolerance would pass.
  template <class IsNear>
  void sift(int64_t count, ErrorCounts& counts, IsNear is_near) const {
    const double* actuals = lists_.actual.data();
    const double* wanteds = lists_.wanted.data();
    Doubles max_error{};
    for (int64_t i = 0; i < count; i += kDoubles) {
      const Doubles actual = load(actuals + i);
      const Doubles distance = simd::abs(actual - load(wanteds + i));
      const Doubles passed = (is_near(i, actual, distance) & (distance < kInfinity)) ? distance : 0;
      max_error = simd::max(max_error, passed);
      simd::for_each_set(passed != distance, count - i, [&](int64_t lane) {
        if (!same(actuals[i + lane], wanteds[i + lane])) judge(i + lane, counts);
      });
    }
    for (int64_t lane = 0; lane < kDoubles; ++lane) {
      counts.max_error = std::max<double>(counts.max_error, max_error[lane]);
    }
  }

  /// Two integers of 64 bits can differ and still convert to one float64.
  bool differ_in_bytes(const Tensor& golden, int64_t element) const {
    constexpr size_t kSize = sizeof(int64_t);
    return !std::ranges::equal(actual_.bytes().subspan(element * kSize, kSize),
                               golden.bytes().subspan(element * kSize, kSize));
  }

  void judge(int64_t place, ErrorCounts& counts) const {
    const Expected& expected = lists_.expected;
    tolerance_.count({.index = element_at(place), .actual = lists_.actual[place], .wanted = lists_.wanted[place]},
                     {.answer = {.value = expected.values[place], .error = expected.errors[place]},
                      .golden_error = golden_ != nullptr ? expected.golden_errors[place] : kInfinity,
                      .alternatives = std::ranges::equal_range(expected.alternatives, place, {}, &OtherAnswer::place)},
                     counts);
  }

  const Tensor& actual_;
  const Tensor* golden_;
  const OutputReference& reference_;
  Dtype dtype_;
  bool is_default_;
  Tolerance tolerance_;
  Lists& lists_;
};

}  // namespace

Comparison compare(const Tensor& actual, const Tensor* golden, const OutputReference& reference,
                   const Selection& selection, Criterion criterion, Threads& threads) {
  constexpr int64_t kMostTasks = 1024;  // whatever the number of threads, so that no sum depends on it
  const Split tasks = Split::by_size(selection.pieces, std::max<int64_t>(ceil_div(selection.pieces, kMostTasks), 1));
  std::vector<ErrorCounts> counts_of_tasks(tasks.outer);
  threads.for_each(tasks.outer, [&](int64_t task) {
    static thread_local Lists lists;
    Comparer comparer(actual, golden, reference, criterion, lists);
    ErrorCounts counts;
    for (int64_t piece = tasks[task].begin; piece < tasks[task].end(); ++piece) {
      if (threads.must_stop()) throw Interrupted();
      selection.runs_of(piece, lists.runs);
      comparer.compare(counts);
    }
    counts_of_tasks[task] = counts;
  });

  const Tolerance tolerance(actual.type().dtype, criterion, golden != nullptr);
  ErrorCounts all;
  for (const ErrorCounts& counts : counts_of_tasks) all.add(counts);
  return {
      .max_error = all.max_error,
      .mismatches = all.mismatches,
      .compared = all.compared,
      .only_zeros = all.compared > 0 && !all.has_numbers,
      .failure = tolerance.failure(all),
      .failed_element = tolerance.shown_mismatch(all).value_or(Mismatch{.index = -1, .actual = 0, .wanted = 0}).index};
}

}  // namespace tilecalc
