// Normalisations, their gradients and Welford's running moments. They compute in float32.

#include <cmath>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/library/call.h"

namespace tilecalc::sim {
namespace {

Types floats_of(const Core& core) { return core.is_950() ? kFloatsAndBfloat16 : kFloats; }

/// Both layouts run through one set of elements after the other.
struct Sets {
  Layout elements;
  Layout parameters;
  int64_t count;
  int64_t size;
};

Sets sets_of(const Core& core, const Normalisation& given) {
  const auto [rows, columns, pitch, is_nz] = given.shape;
  require_rows_fit(core, given.shape);
  if (given.form == Normalisation::kColumns) return {{{columns}, {rows, pitch}}, {{columns, 0}, {rows}}, columns, rows};
  if (given.form != Normalisation::kGroups) return {layout_of(given.shape), {{rows, 0}, {columns}}, rows, columns};
  if (given.group_size <= 0 || given.channels % given.group_size != 0) {
    core.stop(Hazard::kBadArgument, "GroupNorm cannot divide {} channels into groups of {}", given.channels,
              given.group_size);
  }
  return {layout_of(given.shape),
          {{rows, 0, std::max<int64_t>(given.channels, 1), 1}, {columns, 0}},
          rows / given.group_size,
          given.group_size * columns};
}

float variance_of(std::span<const float> values, float mean) {
  std::vector<float> squares;
  for (const float value : values) squares.push_back((value - mean) * (value - mean));
  return fold_of(Fold::kMean, squares);
}

std::vector<float> products_of(std::vector<float> values, const std::vector<float>& factors) {
  std::ranges::transform(values, factors, values.begin(), std::multiplies());
  return values;
}

}  // namespace

void execute(Core& core, const Normalisation& given) {
  LibraryCall call(core, given.name, given.source.type, floats_of(core));
  const Sets sets = sets_of(core, given);
  // The 950 can move a single row's moments at any address.
  const int64_t alignment = core.is_950() && sets.count == 1 ? 1 : kBlockBytes;
  const View& source = call.source(given.source, "src", sets.elements);
  const View& residual = call.source(given.residual, "gx", sets.elements);
  const View& scale = call.source(given.scale, "gamma", sets.parameters);
  const View& shift = call.source(given.shift, "beta", sets.parameters);
  const View& known_mean = call.source(given.known.means, "inputMean", {{sets.count}}, alignment);
  const View& known_variance = call.source(given.known.variances, "inputVariance", {{sets.count}}, alignment);
  const View& target = call.target(given.target, "dst", sets.elements);
  const View& mean = call.target(given.results.means, "outputMean", {{sets.count}}, alignment);
  const View& variance = call.target(given.results.variances, "outputVariance", {{sets.count}}, alignment);
  const View& inverse = call.target(given.results.inverse_deviations, "outputRstd", {{sets.count}}, alignment);
  if (!call.start(given.scratch)) return;

  std::vector<float> values = source.values();
  if (residual.is_given()) {
    std::ranges::transform(values, residual.values(), values.begin(),
                           [&](float value, float other) { return (value * given.alpha) + other; });
  }
  std::vector<float> means = known_mean.values();
  std::vector<float> variances = known_variance.values();
  std::vector<float> inverses(sets.count);
  for (int64_t set = 0; set < sets.count; ++set) {
    const std::span<float> members = row_of(values, set, sets.size);
    if (!known_mean.is_given() && given.form != Normalisation::kRms) means[set] = fold_of(Fold::kMean, members);
    if (!known_variance.is_given()) variances[set] = variance_of(members, means[set]);
    const float deviation = std::sqrt(variances[set] + given.epsilon);
    inverses[set] = 1 / deviation;
    for (float& value : members) value = (value - means[set]) / deviation;
  }
  if (scale.is_given()) values = products_of(std::move(values), scale.values());
  if (shift.is_given()) std::ranges::transform(values, shift.values(), values.begin(), std::plus());
  target.set(values);
  mean.set(means);
  variance.set(variances);
  inverse.set(inverses);
}

void execute(Core& core, const NormalisationGradient& given) {
  LibraryCall call(core, "LayerNormGrad", given.source.type, kFloats);
  const auto [rows, columns, pitch, is_nz] = given.shape;
  const View& gradient = call.source(given.gradient, "inputDy", layout_of(given.shape));
  const View& source = call.source(given.source, "inputX", layout_of(given.shape));
  const View& mean = call.source(given.known.means, "inputMean", {{rows}});
  const View& variance = call.source(given.known.variances, "inputVariance", {{rows}});
  const View& scale = call.source(given.scale, "inputGamma", {{rows, 0}, {columns}});
  const View& target = call.target(given.target, "outputPdX", layout_of(given.shape));
  const View& normalised = call.target(given.normalised, "resForGamma", layout_of(given.shape));
  if (!call.start(given.scratch)) return;

  std::vector<float> gradients = products_of(gradient.values(), scale.values());
  std::vector<float> values = source.values();
  const std::vector<float> means = mean.values();
  const std::vector<float> variances = variance.values();
  for (int64_t row = 0; row < rows; ++row) {
    const float inverse = 1 / std::sqrt(variances[row] + given.epsilon);
    const std::span<float> x = row_of(values, row, columns);
    const std::span<float> dy = row_of(gradients, row, columns);
    for (float& value : x) value = (value - means[row]) * inverse;
    const float slope = fold_of(Fold::kMean, products_of({x.begin(), x.end()}, {dy.begin(), dy.end()}));
    // The mean of x is not 0 if the kernel has given another mean than the row's.
    const float level = fold_of(Fold::kMean, dy) - (slope * fold_of(Fold::kMean, x));
    for (int64_t column = 0; column < columns; ++column) {
      dy[column] = (dy[column] - level - (slope * x[column])) * inverse;
    }
  }
  target.set(gradients);
  normalised.set(values);
}

void execute(Core& core, const ParameterGradient& given) {
  LibraryCall call(core, "LayerNormGradBeta", given.gradient.type, kFloats);
  const auto [rows, columns, pitch, is_nz] = given.shape;
  const View& normalised = call.source(given.normalised, "resForGamma", {{columns}, {rows, pitch}});
  const View& gradient = call.source(given.gradient, "inputDy", {{columns}, {rows, pitch}});
  const View& of_scale = call.target(given.of_scale, "outputPdGamma", {{columns}});
  const View& of_shift = call.target(given.of_shift, "outputPdBeta", {{columns}});
  if (!call.start(given.scratch)) return;
  const auto sums_of = [&](const std::vector<float>& terms) {
    std::vector<float> sums(given.shape.columns);
    for (int64_t column = 0; column < std::ssize(sums); ++column) {
      sums[column] = fold_of(Fold::kSum, row_of(terms, column, given.shape.rows));
    }
    return sums;
  };
  const std::vector<float> gradients = gradient.values();
  of_scale.set(sums_of(products_of(normalised.values(), gradients)));
  of_shift.set(sums_of(gradients));
}

void execute(Core& core, const WelfordStep& given) {
  LibraryCall call(core, "WelfordUpdate", given.source.type, floats_of(core));
  require_type(core, given.results.means.type, {Type::kFloat32});
  const Layout all = {{std::max(given.count, given.kept_count)}};
  const View& source = call.source(given.source, "inputX", {{given.count}});
  const View& earlier_mean = call.source(given.earlier.means, "inputMean", all);
  const View& earlier_square = call.source(given.earlier.variances, "inputVariance", all);
  const View& mean = call.target(given.results.means, "outputMean", all);
  const View& square = call.target(given.results.variances, "outputVariance", all);
  if (!call.start(given.scratch, 0)) return;
  const std::vector<float> values = source.values();
  std::vector<float> means = earlier_mean.values();
  std::vector<float> squares = earlier_square.values();
  for (size_t index = 0; index < values.size(); ++index) {
    const float distance = values[index] - means[index];
    means[index] += distance * given.weight;
    squares[index] += distance * (values[index] - means[index]);
  }
  mean.set(means);
  square.set(squares);
}

void execute(Core& core, const WelfordMerge& given) {
  LibraryCall call(core, "WelfordFinalize", given.parts.means.type, {Type::kFloat32});
  const View& part_mean = call.source(given.parts.means, "inputMean", {{given.length}});
  const View& part_square = call.source(given.parts.variances, "inputVariance", {{given.length}});
  const View& count = call.source(given.counts, "counts", {{given.length}});
  const int64_t alignment = core.is_950() ? 1 : kBlockBytes;
  const View& mean = call.target(given.results.means, "outputMean", {{1}}, alignment);
  const View& variance = call.target(given.results.variances, "outputVariance", {{1}}, alignment);
  if (!call.start(given.scratch)) return;
  std::vector<float> counts = count.values();
  for (int64_t index = 0; index < given.length && !count.is_given(); ++index) {
    counts[index] = static_cast<float>(index < given.head_length ? given.head_count : given.tail_count);
  }
  const std::vector<float> means = part_mean.values();
  const float whole = fold_of(Fold::kSum, products_of(means, counts)) * given.mean_factor;
  std::vector<float> squares = part_square.values();
  for (size_t index = 0; index < squares.size(); ++index) {
    squares[index] += counts[index] * (means[index] - whole) * (means[index] - whole);
  }
  mean.set(std::vector{whole});
  variance.set(std::vector{fold_of(Fold::kSum, squares) * given.variance_factor});
}

}  // namespace tilecalc::sim
