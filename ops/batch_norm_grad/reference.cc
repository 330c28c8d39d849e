#include "ops/batch_norm_grad/batch_norm_grad.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <vector>

#include "lib/base/numbers.h"
#include "lib/base/system/threads.h"
#include "ops/batch_norm_grad/problem.h"

namespace tilecalc::batch_norm_grad {
namespace {

constexpr double kRounding = 0x1p-24;
constexpr double kSmallestFloat32 = std::numeric_limits<float>::denorm_min();

/// Relative to the sum of magnitudes. A term is rounded a few times itself, and once at each level of a tree of sums.
constexpr double kSumError = 64 * kRounding;
constexpr double kFormulaError = 8 * kRounding;

struct Total {
  double sum = 0;
  double magnitude = 0;

  void add(double term) {
    sum += term;
    magnitude += std::abs(term) + (kSmallestFloat32 / kSumError);
  }
  void add(const Total& other) {
    sum += other.sum;
    magnitude += other.magnitude;
  }
  double error() const { return kSumError * magnitude; }
};

struct Totals {
  Total dgamma;
  Total dbeta;
};

/// How many pieces are added up at once. Each has totals of its own, which must stay small beside the tensors.
int64_t pieces_for(int64_t values_of_channel) { return std::clamp<int64_t>(values_of_channel / 256, 1, 64); }

class Definition {
 public:
  Definition(const Case& request, std::span<const Tensor> inputs, Threads& threads)
      : dy_(&inputs[kDy]),
        x_(&inputs[kX]),
        training_(request.attribute<bool>(kIsTraining)),
        channels_(inputs[kScale].elements()),
        values_of_channel_(dy_->elements() / channels_),
        scale_(inputs[kScale].read(0, channels_)),
        mean_(inputs[kMean].read(0, channels_)),
        rstd_(inputs[kDeviation].read(0, channels_)) {
    const TensorType type = request.input(kDy, request.attribute<Format>(kDataFormat));
    if (type.format == Format::kNchw || type.format == Format::kNcdhw) run_ = values_of_channel_ / type.shape[0];
    if (!training_) {
      for (double& value : rstd_) value = 1 / std::sqrt(value + request.attribute<float>(kEpsilon));
    }
    add_up(threads);
  }

  void fill(size_t output, int64_t first, std::span<Expected> expected) const {
    if (output == kDx) {
      auto next = expected.begin();
      return visit({.begin = first, .size = std::ssize(expected)},
                   [&](int64_t channel, double dy, double x) { *next++ = dx(channel, dy, x); });
    }
    for (int64_t i = 0; i < std::ssize(expected); ++i) {
      const Total& total = output == kDgamma ? totals_[first + i].dgamma : totals_[first + i].dbeta;
      expected[i] = {.value = total.sum, .error = total.error()};
    }
  }

 private:
  /// Calls `function(channel, dy, x)` on each of these elements, in order.
  template <class Function>
  void visit(Range elements, Function function) const {
    constexpr int64_t kBatch = 1024;
    int64_t channel = elements.begin / run_ % channels_;
    int64_t in_run = elements.begin % run_;
    for (const Range batch : pieces_of(elements, kBatch)) {
      const std::vector<double> dy = dy_->read(batch.begin, batch.size);
      const std::vector<double> x = x_->read(batch.begin, batch.size);
      for (int64_t i = 0; i < batch.size; ++i) {
        function(channel, dy[i], x[i]);
        if (++in_run < run_) continue;
        in_run = 0;
        if (++channel == channels_) channel = 0;
      }
    }
  }

  void add_up(Threads& threads) {
    const Split pieces = Split::among(dy_->elements(), pieces_for(values_of_channel_));
    std::vector<std::vector<Totals>> partial(pieces.outer);
    threads.for_each(pieces.outer, [&](int64_t piece) {
      std::vector<Totals> totals(channels_);
      visit(pieces[piece], [&](int64_t channel, double dy, double x) {
        totals[channel].dgamma.add((x - mean_[channel]) * dy * rstd_[channel]);
        totals[channel].dbeta.add(dy);
      });
      partial[piece] = std::move(totals);
    });
    totals_ = std::move(partial.front());
    for (const std::vector<Totals>& totals : std::span(partial).subspan(1)) {
      for (int64_t channel = 0; channel < channels_; ++channel) {
        totals_[channel].dgamma.add(totals[channel].dgamma);
        totals_[channel].dbeta.add(totals[channel].dbeta);
      }
    }
  }

  Expected dx(int64_t channel, double dy, double x) const {
    double difference = dy;
    double error = kFormulaError * std::abs(dy);
    if (training_) {
      const auto& [dgamma, dbeta] = totals_[channel];
      const double normalised = (x - mean_[channel]) * rstd_[channel];
      const double share = 1 / static_cast<double>(values_of_channel_);
      difference -= ((normalised * dgamma.sum) + dbeta.sum) * share;
      error += ((std::abs(normalised) * dgamma.error()) + dbeta.error()) * share;
      error += kFormulaError * (std::abs(normalised * dgamma.sum) + std::abs(dbeta.sum)) * share;
    }
    const double factor = rstd_[channel] * scale_[channel];
    const double underflow = kSmallestFloat32 * (1 + std::abs(scale_[channel]));
    return {.value = difference * factor, .error = (error * std::abs(factor)) + underflow};
  }

  const Tensor* dy_;
  const Tensor* x_;
  bool training_;
  int64_t channels_;
  int64_t values_of_channel_;
  int64_t run_ = 1;  // how many adjacent elements are of one channel
  std::vector<double> scale_;
  std::vector<double> mean_;
  std::vector<double> rstd_;
  std::vector<Totals> totals_;
};

}  // namespace

ValueRange input_range(size_t input) {
  switch (input) {
    case kDy: return {.low = -1, .high = 2};  // off centre, so that a tile that is dropped moves the sums
    case kX: return {.low = -2, .high = 2};
    case kScale: return {.low = 0.5, .high = 1.5};
    case kDeviation: return {.low = 0.5, .high = 2};
    default: return {.low = -0.5, .high = 0.5};
  }
}

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads) {
  return std::bind_front(&Definition::fill, std::make_shared<const Definition>(request, inputs, threads));
}

int64_t reference_bytes(const Case& request) {
  const int64_t channels = request.input(kScale).shape.elements();
  const int64_t pieces = pieces_for(request.input(kDy).shape.elements() / std::max<int64_t>(channels, 1));
  return saturating_multiply(channels, static_cast<int64_t>((3 * sizeof(double)) + (pieces * sizeof(Totals))));
}

}  // namespace tilecalc::batch_norm_grad
