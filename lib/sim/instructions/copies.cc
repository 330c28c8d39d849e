// `DataCopy` and `DataCopyPad`, and the fills of global memory.

#include <cstdlib>
#include <cstring>

#include "lib/base/simd/copy.h"
#include "lib/base/system/caches.h"
#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"
#include "lib/tiling/split.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kMostRows = 4095;
constexpr int64_t kLongestPaddedRow = (1 << 21) - 1;
constexpr int64_t kLongestGapOf950 = (int64_t{1} << 40) - 1;

/// A copy's rows in bytes, as the device's fields hold them.
struct Rows {
  int64_t count;
  int64_t length;
  int64_t source_gap = 0;
  int64_t target_gap = 0;
};

Rows rows_of(const Core& core, const Copy& copy, bool is_to_ub, bool is_from_ub) {
  if (copy.form == Copy::kCount) {
    const int64_t bytes = core.narrowed(copy.length, 32, "count") * copy.source.bits / 8;
    warn_of_dropped_bytes(core, bytes);
    return {.count = 1, .length = core.narrowed(bytes / kBlockBytes, 16, "count of blocks") * kBlockBytes};
  }
  const int bits = copy.form == Copy::kLongBytes ? 32 : 16;
  const auto unit = [&](bool is_in_ub) { return is_in_ub || copy.form == Copy::kBlocks ? kBlockBytes : 1; };
  const auto gap = [&](int64_t given, bool is_in_ub, std::string_view name) {
    if (!core.is_950() || copy.form != Copy::kLongBytes) return core.narrowed(given, bits, name) * unit(is_in_ub);
    if (is_in_ub) return copy.is_compact ? 0 : core.narrowed(given, bits, name) * kBlockBytes;
    // In global memory the 950's rows may lie further apart, or overlap.
    if (copy.rows > 1) core.require_range(given, -copy.length, kLongestGapOf950, name);
    return copy.rows > 1 ? given : 0;
  };
  const Rows rows{.count = core.narrowed(copy.rows, 16, "blockCount"),
                  .length = core.narrowed(copy.length, bits, "blockLen") * unit(false),
                  .source_gap = gap(copy.source_gap, is_from_ub, "srcStride"),
                  .target_gap = gap(copy.target_gap, is_to_ub, "dstStride")};
  core.require_range(rows.count, 0, kMostRows, "blockCount");
  core.require_range(rows.length, 0, kLongestPaddedRow, "blockLen");
  return rows;
}

/// Rows that abut on both sides are one long row.
Rows joined(Rows rows, bool is_compact = false) {
  const bool abut = rows.source_gap == 0 && rows.target_gap == 0 && (is_compact || rows.length % kBlockBytes == 0);
  return abut ? Rows{.count = 1, .length = rows.count * rows.length} : rows;
}

Global global_operand(const Core& core, const Operand& operand, std::string_view role) {
  const Global place = core.global(operand, role);
  if (core.is_950()) return place;
  if (const int64_t size = operand.bits / 8; operand.type != Type::kOther && size > 0 && place.offset % size != 0) {
    core.stop(Hazard::kMisaligned, "{}'s {} starts at byte {} of {}, which is no multiple of its element's {}",
              core.name(), role, place.offset - place.tensor->origin, place.tensor->name, size);
  }
  return place;
}

/// Returns true for a long row of a tensor that does not stay in the caches, beside another as large.
bool is_far(const GlobalTensor& tensor, int64_t row_bytes) {
  constexpr int64_t kLongRow = 4096;
  return row_bytes >= kLongRow && stores_for(2 * tensor.bytes) == Stores::kStreamed;
}

void load_row(Global source, int64_t bytes, std::byte* target) {
  if (is_far(*source.tensor, bytes)) return simd::copy_from_far(source.data(), bytes, target);
  std::memcpy(target, source.data(), bytes);
}

/// Only the end of the last row is padded.
void copy_in_compactly(Core& core, const Copy& copy, Rows rows) {
  const Local target = core.local(copy.target, "dst");
  const Global source = global_operand(core, copy.source, "src");
  const int64_t bytes = rows.count * rows.length;
  core.write(target, {.size = align_up(bytes, kBlockBytes)});
  for (int64_t row = 0; row < rows.count; ++row) {
    const Global from = source.shifted(row * (rows.length + rows.source_gap));
    core.read(from, rows.length);
    if (!core.is_dry()) load_row(from, rows.length, target.data + (row * rows.length));
  }
  if (core.is_dry()) return;
  repeat_element(copy.has_padding_value ? static_cast<const void*>(&copy.padding) : source.data(),
                 std::max(copy.target.bits / 8, 1), target.data + bytes, align_up(bytes, kBlockBytes) - bytes);
}

void copy_in(Core& core, const Copy& copy, Rows rows) {
  if (copy.is_compact) return copy_in_compactly(core, copy, joined(rows, true));
  const int64_t size = std::max(copy.target.bits / 8, 1);
  const int64_t left = core.narrowed(copy.left_padding, 8, "leftPadding") * size;
  const int64_t right = core.narrowed(copy.right_padding, 8, "rightPadding") * size;
  core.require_range(left / size, 0, kBlockBytes / size, "leftPadding");
  core.require_range(right / size, 0, kBlockBytes / size, "rightPadding");
  if (left + right == 0) rows = joined(rows);
  const Local target = core.local(copy.target, "dst");
  const Global source = global_operand(core, copy.source, "src");
  const int64_t width = align_up(left + rows.length + right, kBlockBytes);
  const std::optional<Scalar> padding = copy.has_padding_value ? copy.padding : core.registers.padding;
  for (int64_t row = 0; row < rows.count; ++row) {
    const Range filled{.begin = row * (width + rows.target_gap), .size = width};
    const Range rest{.begin = filled.begin + left + rows.length, .size = width - left - rows.length};
    const Global from = source.shifted(row * (rows.length + rows.source_gap));
    core.read(from, rows.length);
    core.write(target, filled);
    if (left + right > 0 && !padding) {
      core.spoil({target.offset + filled.begin, left});
      core.spoil(rest.shifted(target.offset));
    }
    if (core.is_dry()) continue;
    load_row(from, rows.length, target.data + filled.begin + left);
    // The 950 is told by `isPad` alone whether to pad with the value.
    if (left + right == 0 && !(core.is_950() && copy.has_padding_value)) {
      repeat_element(from.data(), size, target.data + rest.begin, rest.size);
    } else if (padding) {
      repeat_element(&padding->bytes, size, target.data + filled.begin, left);
      repeat_element(&padding->bytes, size, target.data + rest.begin, rest.size);
    }
  }
}

template <class Value>
void fold_into(std::byte* target, const std::byte* source, int64_t bytes, AtomicMode mode) {
  std::vector<Value> results(bytes / element_size(dtype_of(mode.type)));
  std::vector<Value> updates(results.size());
  widen(mode.type, target, results);
  widen(mode.type, source, updates);
  for (size_t index = 0; index < results.size(); ++index) {
    results[index] = folded(mode.fold, results[index], updates[index]);
  }
  narrow(results, mode.type, target);
}

void copy_out(Core& core, const Copy& copy, Rows rows) {
  const Local source = core.local(copy.source, "src");
  const Global target = global_operand(core, copy.target, "dst");
  target.tensor->longest_write = std::max(target.tensor->longest_write, rows.count * rows.length);
  for (int64_t row = 0; row < rows.count; ++row) {
    const int64_t pitch = copy.is_compact ? rows.length : align_up(rows.length, kBlockBytes) + rows.source_gap;
    const Range from{.begin = row * pitch, .size = rows.length};
    core.read(source, from);
    store_row(core, target.shifted(row * (rows.length + rows.target_gap)), source.data + from.begin, rows.length);
  }
}

void copy_within(Core& core, const Copy& copy, Rows rows) {
  const Local source = core.local(copy.source, "src");
  const Local target = core.local(copy.target, "dst");
  for (int64_t row = 0; row < rows.count; ++row) {
    const Range from{.begin = row * (rows.length + rows.source_gap), .size = rows.length};
    const Range to{.begin = row * (rows.length + rows.target_gap), .size = rows.length};
    core.read(source, from);
    core.write(target, to);
    if (!core.is_dry()) std::memmove(target.data + to.begin, source.data + from.begin, rows.length);
  }
}

}  // namespace

void warn_of_dropped_bytes(const Core& core, int64_t bytes) {
  if (bytes % kBlockBytes != 0) {
    core.report(Hazard::kTruncated, Severity::kWarning,
                "DataCopy moves whole blocks of 32 bytes, so it drops the last {} of {} bytes; DataCopyPad is exact",
                bytes % kBlockBytes, bytes);
  }
}

void store_row(Core& core, Global target, const std::byte* values, int64_t bytes) {
  const AtomicMode atomic = core.registers.atomic;
  core.write(target, bytes, values, atomic.fold == Fold::kNone ? Touch::kWrite : Touch::kAtomic);
  if (core.is_dry()) return;
  if (atomic.fold == Fold::kNone) {
    if (is_far(*target.tensor, bytes)) return simd::copy_to_far(values, bytes, target.data());
    std::memcpy(target.data(), values, bytes);
    return;
  }
  if (target.offset % element_size(dtype_of(atomic.type)) != 0) {
    core.stop(Hazard::kMisaligned, "an atomic copy of {} starts at byte {} of {}", atomic.type, target.offset,
              target.tensor->name);
  }
  is_float(atomic.type) ? fold_into<float>(target.data(), values, bytes, atomic)
                        : fold_into<int64_t>(target.data(), values, bytes, atomic);
}

void execute(Core& core, const Copy& copy) {
  const bool is_to_ub = copy.way != Copy::kOut;
  const bool is_from_ub = copy.way != Copy::kIn;
  constexpr std::array kPipeOfWay = {Pipe::kMte2, Pipe::kMte3, Pipe::kV};
  core.begin(copy.name, kPipeOfWay.at(copy.way));
  const Rows rows = rows_of(core, copy, is_to_ub, is_from_ub);
  if (rows.count == 0 || rows.length == 0) return;
  if (is_to_ub && is_from_ub) return copy_within(core, copy, joined(rows));
  const auto& [way, inner, outer] = core.registers.of_950.loops.at(copy.way);
  Copy each = copy;
  for (int64_t number = 0; number < inner.count * outer.count; ++number) {
    const auto [outer_index, inner_index] = std::div(number, inner.count);
    each.source.address =
        copy.source.address + (outer_index * outer.source_stride) + (inner_index * inner.source_stride);
    each.target.address =
        copy.target.address + (outer_index * outer.target_stride) + (inner_index * inner.target_stride);
    is_to_ub ? copy_in(core, each, rows) : copy_out(core, each, joined(rows, copy.is_compact));
  }
}

void execute(Core& core, const CopyLoops& loops) {
  core.begin("SetLoopModePara", Pipe::kS);
  core.require_range(loops.inner.count, 0, kLongestPaddedRow, "loop1Size");
  core.require_range(loops.outer.count, 0, kLongestPaddedRow, "loop2Size");
  core.require_range(loops.inner.count * loops.outer.count, 0, kLongestPaddedRow, "count of copies");
  core.registers.of_950.loops.at(loops.way) = loops;
}

// The device fills the UB above the buffers, and copies that out.
void execute(Core& core, const FillGlobal& fill) {
  core.begin(fill.name, Pipe::kV);
  core.require_range(fill.count, 0, AddressSpace::kAddresses, "size");
  const int64_t size = std::max(fill.target.bits / 8, 1);
  use_scratch(core, {}, fill.count * size, {});
  core.registers.reset_mask();
  core.clocks.order(Pipe::kV, Pipe::kMte3);
  core.begin(fill.name, Pipe::kMte3);
  if (fill.count > 0) {
    const Global target = global_operand(core, fill.target, "tensor");
    constexpr int64_t kPiece = 65536;
    std::vector<std::byte> values(std::min(kPiece, fill.count * size));
    if (!core.is_dry()) repeat_element(&fill.value.bytes, size, values.data(), std::ssize(values));
    for (const Range piece : pieces_of({.size = fill.count * size}, kPiece)) {
      store_row(core, target.shifted(piece.begin), values.data(), piece.size);
    }
  }
  if (fill.ends_with_barrier) core.clocks.order(Pipe::kMte3, Pipe::kMte3);
}

}  // namespace tilecalc::sim
