// `TopK`, and the 950's `Sort` of plain values. Equal values keep their order.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/library/call.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kShortRow = 32;
constexpr int64_t kLongestMergedRow = 4096;

/// The lowest key comes first. A radix sort orders floats by their bits, and a merge puts NaN before all else.
std::vector<int64_t> keys_of(const Ranking& given, const View& source) {
  const auto directed = [&](int64_t key) { return given.is_descending ? ~key : key; };
  std::vector<int64_t> keys;
  if (!is_float(given.source.type)) {
    for (const int64_t value : source.values<int64_t>()) keys.push_back(directed(sort_key(given.source.type, value)));
    return keys;
  }
  for (const float value : source.values()) {
    const int64_t size = std::bit_cast<int32_t>(std::abs(value));
    keys.push_back(std::isnan(value) && !given.is_by_radix ? INT64_MIN : directed(std::signbit(value) ? -size : size));
  }
  return keys;
}

void check_shape(const Core& core, const Ranking& given) {
  const auto [rows, columns, pitch, is_nz] = given.shape;
  if (given.form == Ranking::kSort) return;
  if (pitch % kShortRow != 0) core.stop(Hazard::kBadArgument, "TopK's inner is {}, which is no multiple of 32", pitch);
  if (given.form == Ranking::kTopOfShortRows) core.require_range(pitch, kShortRow, kShortRow, "inner");
  if (!core.is_950()) core.require_range(pitch, kShortRow, kLongestMergedRow, "inner");
  core.require_range(columns, 1, pitch, "n");
  core.require_range(given.kept, 1, columns, "k");
}

}  // namespace

void execute(Core& core, const Ranking& given) {
  LibraryCall call(core, given.form == Ranking::kSort ? "Sort" : "TopK", given.source.type,
                   given.is_by_radix && core.is_950() ? kReals : kFloats);
  check_shape(core, given);
  const auto [rows, columns, pitch, is_nz] = given.shape;
  const auto kept_in = [&](const Operand& operand) -> Layout {
    const int64_t unit = given.form == Ranking::kTop ? elements_of_block(operand) : 1;
    return {{given.shape.rows, align_up(given.kept, unit)}, {given.kept}};
  };
  const View& source = call.source(given.source, "src", layout_of(given.shape));
  const View& source_index =
      call.source(given.source_indices, "srcIndex", {{rows, given.form == Ranking::kTop ? 0 : pitch}, {columns}});
  const View& finished = call.source(given.finished, "finish", {{rows}});
  const View& target = call.target(given.target, "dstValue", kept_in(given.target));
  const View& target_index = call.target(given.target_indices, "dstIndex", kept_in(given.target_indices));
  if (!call.start(given.scratch)) return;

  const std::vector<int64_t> keys = keys_of(given, source);
  const std::vector<std::byte> elements = source.bytes();
  const std::vector<int64_t> labels = source_index.values<int64_t>();
  const std::vector<int64_t> is_finished = finished.values<int64_t>();
  std::vector<std::byte> results;
  std::vector<int64_t> indices;
  std::vector<int64_t> order(columns);
  for (int64_t row = 0; row < rows; ++row) {
    std::iota(order.begin(), order.end(), row * columns);
    std::ranges::stable_sort(order, {}, [&](int64_t place) { return keys[place]; });
    for (const int64_t place : std::span(order).first(given.kept)) {
      std::ranges::copy(row_of(elements, place, given.source.bits / 8), std::back_inserter(results));
      const int64_t index = source_index.is_given() ? labels[place] : place % columns;
      indices.push_back(is_finished[row] != 0 ? columns : index);
    }
  }
  target.set_bytes(results);
  target_index.set(indices);
}

}  // namespace tilecalc::sim
