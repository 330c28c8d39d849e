// The softmax family. It computes in float32.

#include <array>
#include <cmath>
#include <cstring>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/library/call.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kMeanParts = 8;
constexpr int64_t kMeanChunk = 64;

/// A value that is repeated over a block is read from the block's first element, and written to all.
Layout read_for_rows(const Operand& operand, int64_t rows, bool fills_blocks) {
  return {{rows, fills_blocks ? elements_of_block(operand) : 1}};
}

Layout written_for_rows(const Operand& operand, int64_t rows, bool fills_blocks) {
  return {{rows * (fills_blocks ? elements_of_block(operand) : 1)}};
}

std::vector<float> repeated(const std::vector<float>& values, int64_t copies) {
  std::vector<float> result;
  for (const float value : values) result.insert(result.end(), copies, value);
  return result;
}

struct Statistics {
  float sum = 0;
  float maximum = 0;
  float mean = 0;
  float correction = 0;
  float own_maximum = 0;
};

/// `SoftmaxFlashV3` moves each eighth of a row by a multiple of its mean's distance from the row's, which this returns.
/// A part's mean is not that of its own columns: past the first 512, each chunk of 64 gives 8 values to each part.
float recentre(std::span<float> row, float factor) {
  const int64_t width = std::ssize(row) / kMeanParts;
  std::array<float, kMeanParts> means{};
  for (int64_t column = 0; column < std::ssize(row); ++column) {
    means.at(column < kMeanParts * kMeanChunk ? column / kMeanChunk : column % kMeanChunk / kMeanParts) += row[column];
  }
  for (float& mean : means) mean /= static_cast<float>(width);
  const float whole = fold_of(Fold::kMean, means);
  for (int64_t column = 0; column < std::ssize(row); ++column) {
    row[column] -= (whole - means.at(column / width)) * factor;
  }
  return whole;
}

/// Replaces a row by its result.
Statistics take_row(const Softmax& given, std::span<float> row, Statistics earlier) {
  if (given.form == Softmax::kSimple) {
    for (float& value : row) value = std::exp(value - earlier.maximum) / earlier.sum;
    return earlier;
  }
  const bool updates = given.earlier.sums.is_given();
  Statistics now;
  float shift = 0;
  if (given.form == Softmax::kFlashV3) {
    const float factor = given.alpha / (1 - given.alpha);
    const float own_mean = recentre(row, factor);
    const auto calls = static_cast<float>(updates ? given.call_number : 1);
    now.mean = (own_mean + (earlier.mean * (calls - 1))) / calls;
    shift = (own_mean - now.mean) * factor;
    earlier.maximum += (earlier.mean - now.mean) * factor;
  }
  now.own_maximum = fold_of(Fold::kMax, row) + shift;
  now.maximum = updates ? folded(Fold::kMax, now.own_maximum, earlier.maximum) : now.own_maximum;
  for (float& value : row) value = std::exp(value - (now.maximum - shift));
  now.correction = updates ? std::exp(earlier.maximum - now.maximum) : 0;
  now.sum = fold_of(Fold::kSum, row) + (now.correction * earlier.sum);
  if (given.form >= Softmax::kFlashV2) return now;
  now.correction *= earlier.sum / now.sum;
  // CANN's `LogSoftMax` has the base 10.
  for (float& value : row) value = given.form == Softmax::kLog ? std::log10(value / now.sum) : value / now.sum;
  return now;
}

}  // namespace

void execute(Core& core, const Softmax& given) {
  const bool is_third = given.form == Softmax::kFlashV3;
  LibraryCall call(core, given.name, given.source.type, is_third ? Types{Type::kFloat16} : kFloats);
  const auto [rows, columns, pitch, is_nz] = given.shape;
  require_rows_fit(core, given.shape);
  if (is_third && (columns < kMeanParts * kMeanChunk || columns % kMeanChunk != 0)) {
    core.stop(Hazard::kBadArgument, "{}'s rows have {} elements, and need a multiple of 64 from 512 on", given.name,
              columns);
  }
  const auto input = [&](const Operand& operand, std::string_view role) {
    return &call.source(operand, role, read_for_rows(operand, given.shape.rows, given.fills_blocks));
  };
  const View& source = call.source(given.source, "src", layout_of(given.shape));
  const std::array earlier = {input(given.earlier.sums, "inSumTensor"), input(given.earlier.maxima, "inMaxTensor"),
                              input(given.earlier.means, "inMeanTensor")};
  const View& target = call.target(given.target, "dst", layout_of(given.shape));
  const auto output = [&](const Operand& operand, std::string_view role, float Statistics::* member) {
    return std::tuple(&call.target(operand, role, written_for_rows(operand, given.shape.rows, given.fills_blocks)),
                      given.fills_blocks && operand.is_given() ? elements_of_block(operand) : 1, member);
  };
  const std::array outputs = {output(given.results.sums, "sumTensor", &Statistics::sum),
                              output(given.results.maxima, "maxTensor", &Statistics::maximum),
                              output(given.results.means, "meanTensor", &Statistics::mean),
                              output(given.corrections, "expMaxTensor", &Statistics::correction),
                              output(given.own_maxima, "outReduceMax", &Statistics::own_maximum)};
  // `SimpleSoftMax` needs room only to widen halves.
  const bool takes_scratch = given.form != Softmax::kSimple || given.source.type != Type::kFloat32;
  if (!call.start(given.scratch, takes_scratch ? kBlockBytes : 0)) return;

  std::vector<float> values = source.values();
  const std::array known = {earlier[0]->values(), earlier[1]->values(), earlier[2]->values()};
  std::vector<Statistics> statistics(rows);
  for (int64_t row = 0; row < rows; ++row) {
    statistics[row] = take_row(given, row_of(values, row, columns), {known[0][row], known[1][row], known[2][row]});
  }
  target.set(values);
  for (const auto& [view, copies, member] : outputs) {
    std::vector<float> column(rows);
    std::ranges::transform(statistics, column.begin(), member);
    view->set(repeated(column, copies));
  }
}

void execute(Core& core, const SoftmaxGradient& given) {
  LibraryCall call(core, given.name, given.source.type, kFloats);
  const auto [rows, columns, pitch, is_nz] = given.shape;
  require_rows_fit(core, given.shape);
  const View& gradient = call.source(given.gradient, "gradTensor", layout_of(given.shape));
  const View& source = call.source(given.source, "src", layout_of(given.shape));
  const View& target = call.target(
      given.target, "dst", given.stops_at_sums ? written_for_rows(given.target, rows, true) : layout_of(given.shape));
  if (!call.start(given.scratch)) return;
  const std::vector<float> gradients = gradient.values();
  std::vector<float> values = source.values();
  std::vector<float> products(values.size());
  std::ranges::transform(values, gradients, products.begin(), std::multiplies());
  std::vector<float> sums(rows);
  for (int64_t row = 0; row < rows; ++row) sums[row] = fold_of(Fold::kSum, row_of(products, row, columns));
  if (given.stops_at_sums) return target.set(repeated(sums, elements_of_block(given.target)));
  for (int64_t index = 0; index < std::ssize(values); ++index) {
    values[index] *= gradients[index] - sums[index / columns];
  }
  target.set(values);
}

int64_t execute(Core& core, const SoftmaxAdjustment& given) {
  LibraryCall search(core, "AdjustSoftMaxRes", given.target.type, kFloats);
  require_type(core, given.maxima.type, kFloats);
  core.need_values();
  const View& maxima =
      search.source(given.maxima, "maxTensor", read_for_rows(given.maxima, given.shape.rows, given.fills_blocks));
  if (!search.start({}, 0)) return 0;
  const std::vector<std::byte> bytes = maxima.bytes();
  const int64_t size = given.maxima.bits / 8;
  Layout layout = layout_of(given.shape);
  const Axis rows = std::exchange(layout[0], {1});
  int64_t is_found = 0;
  for (int64_t row = 0; row < rows.extent; ++row) {
    if (std::memcmp(&bytes[row * size], &given.bits, size) != 0) continue;
    is_found = 1;
    Operand first = given.target;
    first.address += rows.offset_of(row) * first.bits / 8;
    LibraryCall filling(core, "AdjustSoftMaxRes", first.type, kFloats);
    const View& target = filling.target(first, "softMaxRes", layout);
    if (filling.start({}, 0)) target.fill(given.value);
  }
  // The scalar unit waits for the answer.
  core.clocks.order(Pipe::kV, Pipe::kS);
  return is_found;
}

}  // namespace tilecalc::sim
