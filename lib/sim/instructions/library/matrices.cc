// The library's sums and selections on matrices.

#include <algorithm>
#include <numeric>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"
#include "lib/sim/instructions/library/call.h"

namespace tilecalc::sim {
namespace {

Types types_of(const Core& core, const MatrixReduction& given) {
  if (given.kind == MatrixReduction::kLogical) return {Type::kUint8, Type::kFloat32};
  if (given.kind == MatrixReduction::kOfRows || !core.is_950()) return kFloats;
  if (given.fold == Fold::kMax || given.fold == Fold::kMin) return kReals;
  return given.fold == Fold::kSum ? kFloats | Types{Type::kInt32, Type::kUint32, Type::kInt64, Type::kUint64} : kFloats;
}

int64_t fold_of_integers(Fold fold, Type type, std::span<const int64_t> terms) {
  if (terms.empty()) return 0;
  if (fold == Fold::kSum) {
    uint64_t sum = 0;  // it may wrap
    for (const int64_t term : terms) sum += term;
    return static_cast<int64_t>(sum);
  }
  const auto key = [&](int64_t term) { return sort_key(type, term); };
  return fold == Fold::kMax ? std::ranges::max(terms, {}, key) : std::ranges::min(terms, {}, key);
}

template <class Value, class Folder>
std::vector<Value> fold_rows(const std::vector<Value>& values, const Layout& layout, Folder folder) {
  std::vector<Value> results(layout[0].extent);
  for (int64_t row = 0; row < layout[0].extent; ++row) results[row] = folder(row_of(values, row, layout[1].extent));
  return results;
}

Dropping::Mode mode_of(const Dropping& given) {
  if (given.mode != Dropping::kByShape) return given.mode;
  if (given.mask_pitch >= given.shape.columns) return Dropping::kPaddedBytes;
  return Dropping::kPaddedBits;
}

}  // namespace

void execute(Core& core, const MatrixReduction& given) {
  const Type type = given.source.type;
  LibraryCall call(core, given.name, type, types_of(core, given));
  require_rows_fit(core, given.shape);
  Layout layout = layout_of(given.shape);
  if (!given.is_along_rows) std::swap(layout[0], layout[1]);
  const View& source = call.source(given.source, "src", layout);
  if (given.spoils_source) call.spoil(given.source, "src", {{given.shape.rows * given.shape.pitch}});
  const View& target = call.target(given.target, "dst", {{layout[0].extent}});
  const bool takes_scratch = !given.spoils_source && given.shape.pitch * given.source.bits / 8 > kRepeatBytes;
  if (!call.start(given.scratch, takes_scratch ? kBlockBytes : 0)) return;
  if (is_float(type)) {
    return target.set(fold_rows(source.values(), layout, [&](auto terms) { return fold_of(given.fold, terms); }));
  }
  target.set(fold_rows(source.values<int64_t>(), layout,
                       [&](auto terms) { return fold_of_integers(given.fold, type, terms); }));
}

void execute(Core& core, const XorSum& given) {
  LibraryCall call(core, "ReduceXorSum", given.target.type, {Type::kInt16});
  const View& left = call.source(given.left, "src0", {{given.count}});
  const View& right = call.source(given.right, "src1", {{given.count}});
  const View& target = call.target(given.target, "dst", {{1}});
  if (!call.start(given.scratch)) return;
  const std::vector<int64_t> lefts = left.values<int64_t>();
  const int64_t sum = std::inner_product(lefts.begin(), lefts.end(), right.values<int64_t>().begin(), int64_t{0},
                                         std::plus(), std::bit_xor());
  target.set(std::vector{std::clamp<int64_t>(sum, INT16_MIN, INT16_MAX)});
}

void execute(Core& core, const RunningSum& given) {
  LibraryCall call(core, "CumSum", given.source.type, kFloats);
  const int64_t columns = given.shape.columns;
  const View& source = call.source(given.source, "src", layout_of(given.shape));
  const View& target = call.target(given.target, "dst", layout_of(given.shape));
  const View& last_row = call.target(given.last_row, "lastRow", {{given.shape.rows > 0 ? columns : 0}});
  if (!call.start(given.scratch, given.is_along_rows ? given.shape.rows * columns * given.source.bits / 8 : 0)) return;
  std::vector<float> values = source.values();
  for (int64_t index = 0; index < std::ssize(values); ++index) {
    if (given.is_along_rows ? index % columns > 0 : index >= columns) {
      values[index] += values[index - (given.is_along_rows ? 1 : columns)];
    }
  }
  target.set(values);
  last_row.set(std::vector(values.end() - columns, values.end()));
}

void execute(Core& core, const ByteSelection& given) {
  LibraryCall call(core, "SelectWithBytesMask", given.target.type, kFloats);
  core.require_range(given.shape.columns, 0, given.mask_pitch, "srcLastAxis");
  const View& first = call.source(given.first, "src", layout_of(given.shape));
  const View& second = call.source(given.second, "src", layout_of(given.shape));
  const View& mask = call.source(given.mask, "mask", layout_of(with_pitch(given.shape, given.mask_pitch)));
  const View& target = call.target(given.target, "dst", layout_of(given.shape));
  if (!call.start(given.scratch)) return;
  std::vector<float> values = first.values();
  const std::vector<float> others = second.values();
  const std::vector<float> flags = mask.values();
  for (size_t index = 0; index < values.size(); ++index) {
    if (flags[index] != 0) values[index] = others[index];
  }
  target.set(values);
}

void execute(Core& core, const Dropping& given) {
  const Type type = given.source.type;
  LibraryCall call(core, "DropOut", type, core.is_950() ? kFloatsAndBfloat16 : kFloats);
  const Dropping::Mode mode = mode_of(given);
  core.require_range(mode, Dropping::kPaddedBytes, Dropping::kPaddedBits, "dropOutMode");
  const auto [rows, columns, pitch, is_nz] = given.shape;
  const int64_t of_byte = mode >= Dropping::kBits ? 8 : 1;
  const bool is_padded = mode == Dropping::kPaddedBytes || mode == Dropping::kPaddedBits;
  const int64_t mask_columns = is_padded ? columns : rows * columns;
  const View& source = call.source(given.source, "src", layout_of(given.shape));
  const View& mask =
      call.source(given.mask, "mask", {{is_padded ? rows : 1, given.mask_pitch}, {mask_columns, 1, of_byte}});
  const View& target = call.target(given.target, "dst", layout_of(given.shape));
  if (!call.start(given.scratch)) return;
  std::vector<float> values = source.values();
  const std::vector<int64_t> flags = mask.values<int64_t>();
  const float factor = in_type(type, 1 / given.kept_share);
  for (int64_t index = 0; index < std::ssize(values); ++index) {
    // A byte is a factor, so a dropped infinity gives NaN. A bit selects.
    if (of_byte == 1) values[index] *= static_cast<float>(flags[index]);
    if (of_byte > 1 && (flags[index] >> (index % mask_columns % of_byte)) % 2 == 0) values[index] = 0;
    values[index] *= factor;
  }
  target.set(values);
}

}  // namespace tilecalc::sim
