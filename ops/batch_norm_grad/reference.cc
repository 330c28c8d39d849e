#include "ops/batch_norm_grad/batch_norm_grad.h"

#include <memory>
#include <vector>

#include "lib/base/numbers.h"
#include "lib/base/simd/doubles.h"
#include "lib/base/system/threads.h"
#include "lib/tiling/split.h"
#include "ops/batch_norm_grad/problem.h"

namespace tilecalc::batch_norm_grad {
namespace {

using simd::Doubles;
using simd::kDoubles;
using simd::load;

constexpr double kRounding = 0x1p-24;
constexpr double kSmallestFloat32 = std::numeric_limits<float>::denorm_min();

/// Relative to the sum of magnitudes. A term is rounded a few times itself, and once at each level of a tree of sums.
constexpr double kSumError = 64 * kRounding;
constexpr double kFormulaError = 8 * kRounding;

/// A value for each channel.
using List = std::vector<double>;

List list_of(const Tensor& tensor) {
  List list(tensor.elements() + kDoubleSlack);
  tensor.read(0, std::span(list).first(tensor.elements()));
  return list;
}

/// The sums of some terms, and of their sizes, lane by lane.
struct Total {
  Doubles sum{};
  Doubles magnitude{};

  void add(simd::Mask has_term, Doubles term) {
    sum += has_term ? term : 0;
    magnitude += has_term ? simd::abs(term) + (kSmallestFloat32 / kSumError) : 0;
  }
};

struct Totals {
  List sums;
  List magnitudes;

  explicit Totals(int64_t channels = 0) : sums(channels + kDoubleSlack), magnitudes(sums.size()) {}

  void add_to_channel(int64_t channel, const Total& total) {
    sums[channel] += simd::sum(total.sum);
    magnitudes[channel] += simd::sum(total.magnitude);
  }
  void add_to_channels(int64_t first, const Total& total) {
    simd::store(&sums[first], load(&sums[first]) + total.sum);
    simd::store(&magnitudes[first], load(&magnitudes[first]) + total.magnitude);
  }
  void add(const Totals& other) {
    std::ranges::transform(sums, other.sums, sums.begin(), std::plus());
    std::ranges::transform(magnitudes, other.magnitudes, magnitudes.begin(), std::plus());
  }
};

struct Gradients {
  Totals dgamma;
  Totals dbeta;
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
        scale_(list_of(inputs[kScale])),
        mean_(list_of(inputs[kMean])),
        rstd_(list_of(inputs[kDeviation])) {
    const TensorType type = big_input(request, kDy);
    if (type.format == Format::kNchw || type.format == Format::kNcdhw) run_ = values_of_channel_ / type.shape[0];
    if (!training_) {
      for (double& value : rstd_) value = 1 / std::sqrt(value + request.attribute<float>(kEpsilon));
    }
    add_up(threads);
  }

  void fill(size_t output, const Runs& run, Expected& expected) const {
    const Range elements{.begin = run.starts.front(), .size = run.length};
    if (output == kDx) return fill_dx(elements, expected.values.data(), expected.errors.data());
    const Totals& totals = output == kDgamma ? gradients_.dgamma : gradients_.dbeta;
    for (int64_t i = 0; i < elements.size; ++i) {
      expected.values[i] = totals.sums[elements.begin + i];
      expected.errors[i] = kSumError * totals.magnitudes[elements.begin + i];
    }
  }

 private:
  /// Calls `function(place, count, channel, dy, x)` for stretches of the elements, in order. A stretch has one channel
  /// if `run_` is above 1, and otherwise adjacent channels from that one on. A vector may be loaded past its end.
  template <class Function>
  void visit(Range elements, bool reads_x, Function function) const {
    constexpr int64_t kBatch = 512;
    const int64_t length = run_ > 1 ? run_ : channels_;
    alignas(Doubles) std::array<double, kBatch + kDoubleSlack> dy;
    alignas(Doubles) std::array<double, kBatch + kDoubleSlack> x;
    for (const Range batch : pieces_of(elements, kBatch)) {
      dy_->read(batch.begin, std::span(dy).first(batch.size));
      if (reads_x) x_->read(batch.begin, std::span(x).first(batch.size));
      for (auto* list : {&dy, &x}) std::fill_n(list->begin() + batch.size, kDoubleSlack, 0);
      int64_t channel = batch.begin / run_ % channels_;
      int64_t count = length - (batch.begin % length);
      for (int64_t place = 0; place < batch.size; place += std::exchange(count, length)) {
        function(batch.begin - elements.begin + place, std::min(count, batch.size - place), channel, &dy[place],
                 &x[place]);
        channel = run_ > 1 && channel + 1 < channels_ ? channel + 1 : 0;
      }
    }
  }

  Gradients gradients_of(Range elements) const {
    Gradients all{Totals(channels_), Totals(channels_)};
    visit(elements, true, [&](int64_t /*place*/, int64_t count, int64_t channel, const double* dy, const double* x) {
      const auto add = [=](int64_t i, Doubles mean, Doubles rstd, Total& dgamma, Total& dbeta) {
        const simd::Mask has_term = simd::first_doubles(count - i);
        dgamma.add(has_term, (load(x + i) - mean) * load(dy + i) * rstd);
        dbeta.add(has_term, load(dy + i));
      };
      Total dgamma;
      Total dbeta;
      if (run_ > 1) {
        for (int64_t i = 0; i < count; i += kDoubles) {
          add(i, simd::all(mean_[channel]), simd::all(rstd_[channel]), dgamma, dbeta);
        }
        all.dgamma.add_to_channel(channel, dgamma);
        return all.dbeta.add_to_channel(channel, dbeta);
      }
      for (int64_t i = 0; i < count; i += kDoubles) {
        add(i, load(&mean_[channel + i]), load(&rstd_[channel + i]), dgamma, dbeta);
        all.dgamma.add_to_channels(channel + i, std::exchange(dgamma, {}));
        all.dbeta.add_to_channels(channel + i, std::exchange(dbeta, {}));
      }
    });
    return all;
  }

  void add_up(Threads& threads) {
    const Split pieces = Split::among(dy_->elements(), pieces_for(values_of_channel_));
    std::vector<Gradients> partial(pieces.outer, {Totals(), Totals()});
    threads.for_each(pieces.outer, [&](int64_t piece) { partial[piece] = gradients_of(pieces[piece]); });
    gradients_ = std::move(partial.front());
    for (const Gradients& later : std::span(partial).subspan(1)) {
      gradients_.dgamma.add(later.dgamma);
      gradients_.dbeta.add(later.dbeta);
    }
  }

  /// Returns a function that stores a vector of dx from those of dy and x. `of(list)` gives their channels' values.
  auto dx_with(auto of) const {
    const double share = 1 / static_cast<double>(values_of_channel_);
    const auto error_of = [&](const Totals& totals) {
      return ((kSumError * of(totals.magnitudes)) + (kFormulaError * simd::abs(of(totals.sums)))) * share;
    };
    return
        [is_training = training_, mean = of(mean_), rstd = of(rstd_), factor = of(rstd_) * of(scale_),
         underflow = kSmallestFloat32 * (1 + simd::abs(of(scale_))), slope = of(gradients_.dgamma.sums) * share,
         offset = of(gradients_.dbeta.sums) * share, slope_error = error_of(gradients_.dgamma),
         offset_error = error_of(gradients_.dbeta)](const double* dy, const double* x, double* value, double* error) {
          Doubles difference = load(dy);
          Doubles slack = kFormulaError * simd::abs(difference);
          if (is_training) {
            const Doubles normalised = (load(x) - mean) * rstd;
            difference -= (normalised * slope) + offset;
            slack += (simd::abs(normalised) * slope_error) + offset_error;
          }
          simd::store(value, difference * factor);
          simd::store(error, (slack * simd::abs(factor)) + underflow);
        };
  }

  [[gnu::flatten]] void fill_dx(Range elements, double* values, double* errors) const {
    visit(elements, training_, [&](int64_t place, int64_t count, int64_t channel, const double* dy, const double* x) {
      const auto store = [=](const auto& dx, int64_t i) { dx(dy + i, x + i, values + place + i, errors + place + i); };
      if (run_ > 1) {
        const auto dx = dx_with([=](const List& list) { return simd::all(list[channel]); });
        for (int64_t i = 0; i < count; i += kDoubles) store(dx, i);
        return;
      }
      for (int64_t i = 0; i < count; i += kDoubles) {
        store(dx_with([=](const List& list) { return load(&list[channel + i]); }), i);
      }
    });
  }

  const Tensor* dy_;
  const Tensor* x_;
  bool training_;
  int64_t channels_;
  int64_t values_of_channel_;
  int64_t run_ = 1;  // how many adjacent elements are of one channel
  List scale_;
  List mean_;
  List rstd_;
  Gradients gradients_{Totals(), Totals()};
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
  return {.fill = std::bind_front(&Definition::fill, std::make_shared<const Definition>(request, inputs, threads))};
}

int64_t reference_bytes(const Case& request) {
  const int64_t channels = request.input(kScale).shape.elements();
  const int64_t pieces = pieces_for(request.input(kDy).shape.elements() / std::max<int64_t>(channels, 1));
  return saturating_multiply(channels, (3 + (4 * pieces)) * int64_t{sizeof(double)});
}

}  // namespace tilecalc::batch_norm_grad
