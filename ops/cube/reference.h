#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lib/base/system/threads.h"
#include "lib/model/case.h"
#include "lib/model/execution.h"

// Sums of products in float64, for the references of the cube operators. The kernels use none of this.
namespace tilecalc::cube {

/// Centred, so that a sum stays small beside the terms that a wrong kernel drops or repeats.
inline constexpr ValueRange kOperandRange{.low = -1, .high = 1};

/// A tensor's values as float32: in place if it has that type, and otherwise in a copy.
class Floats {
 public:
  Floats(const Tensor& tensor, Threads& threads);

  const float* at(int64_t element) const { return values_ + element; }
  float operator[](int64_t element) const { return values_[element]; }

 private:
  std::optional<Tensor> copy_;
  const float* values_;
};

struct Sum {
  double value = 0;
  double magnitude = 0;  // the sum of the terms' absolute values
  double peak = 0;       // the largest absolute value that was seen of a partial sum

  void add(double term);

  /// Its tolerance is what float32 arithmetic can lose on this many terms: at worst for the kernel, and in any usual
  /// order of the terms for golden values.
  Expected expected(int64_t terms) const;
};

/// The sum of `left[i * left_step] * right[i]`.
Sum dot(const float* left, int64_t left_step, const float* right, int64_t count);

/// Sums that stand side by side in an output.
class SumRow {
 public:
  void reset(int64_t count);

  /// Adds `factor * values[i * value_step]` to the sum `sums.begin + i * sum_step`, for each i below `sums.size`.
  void add(Range sums, double factor, const float* values, int64_t value_step = 1, int64_t sum_step = 1);

  Sum operator[](int64_t index) const {
    return {.value = values_[index], .magnitude = magnitudes_[index], .peak = peaks_[index]};
  }

 private:
  std::vector<double> values_;
  std::vector<double> magnitudes_;
  std::vector<double> peaks_;
  int64_t terms_since_peaks_ = 0;
};

}  // namespace tilecalc::cube
