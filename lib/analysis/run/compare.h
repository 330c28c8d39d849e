#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "lib/base/system/threads.h"
#include "lib/model/run_report.h"

namespace tilecalc {

/// If an output takes more multiply-adds than this, the reference computes only a sample of it.
inline constexpr int64_t kMostVerifiedMultiplyAdds = 1'000'000'000;

/// The elements of an output that are compared.
struct Selection {
  std::vector<Range> pieces;  // sorted and disjoint; each is a task for a thread
  int64_t batch;              // the most elements that the reference is asked for at once
};

/// Selects every element. `terms` is the number of products that each one sums, or 0 if it is not such a sum.
Selection all_of(int64_t elements, int64_t terms);

/// Selects short runs of elements from every tile: at its first corner, at its last, and where the seed chooses.
Selection sample_of(std::span<const Region> tiles, int64_t terms, uint64_t seed);

/// A `Reference` that is bound to one output. It computes the consecutive elements from `first` on.
using ExpectedRun = std::function<void(int64_t first, std::span<Expected>)>;

/// Compares the selected elements of `actual` with `golden` if that is not null, and otherwise with the reference. The
/// default tolerance comes from the reference in both cases. Without a reference, the default is equality.
Comparison compare(const Tensor& actual, const Tensor* golden, const ExpectedRun& reference, const Selection& selection,
                   Criterion criterion, Threads& threads);

}  // namespace tilecalc
