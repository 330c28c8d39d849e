// `DataCopy` and `DataCopyPad`, and the fills of global memory.

#include <cstring>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"
#include "lib/tiling/split.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kMostRows = 4095;
constexpr int64_t kLongestPaddedRow = (1 << 21) - 1;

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
    if (bytes % kBlockBytes != 0) {
      core.report(Hazard::kTruncated, Severity::kWarning,
                  "DataCopy moves whole blocks of 32 bytes, so it drops the last {} of {} bytes; DataCopyPad is exact",
                  bytes % kBlockBytes, bytes);
    }
    return {.count = 1, .length = core.narrowed(bytes / kBlockBytes, 16, "count of blocks") * kBlockBytes};
  }
  const int bits = copy.form == Copy::kLongBytes ? 32 : 16;
  const auto unit = [&](bool is_in_ub) { return is_in_ub || copy.form == Copy::kBlocks ? kBlockBytes : 1; };
  const Rows rows{.count = core.narrowed(copy.rows, 16, "blockCount"),
                  .length = core.narrowed(copy.length, bits, "blockLen") * unit(false),
                  .source_gap = core.narrowed(copy.source_gap, bits, "srcStride") * unit(is_from_ub),
                  .target_gap = core.narrowed(copy.target_gap, bits, "dstStride") * unit(is_to_ub)};
  core.require_range(rows.count, 0, kMostRows, "blockCount");
  core.require_range(rows.length, 0, kLongestPaddedRow, "blockLen");
  return rows;
}

/// Rows that abut on both sides are one long row.
Rows joined(Rows rows) {
  const bool abut = rows.source_gap == 0 && rows.target_gap == 0 && rows.length % kBlockBytes == 0;
  return abut ? Rows{.count = 1, .length = rows.count * rows.length} : rows;
}

Global global_operand(const Core& core, const Operand& operand, std::string_view role) {
  const Global place = core.global(operand.address, role);
  if (const int64_t size = operand.bits / 8; operand.type != Type::kOther && size > 0 && place.offset % size != 0) {
    core.stop(Hazard::kMisaligned, "{}'s {} starts at byte {} of {}, which is no multiple of its element's {}",
              core.name(), role, place.offset - place.tensor->origin, place.tensor->name, size);
  }
  return place;
}

void copy_in(Core& core, const Copy& copy, Rows rows) {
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
    std::memcpy(target.data + filled.begin + left, from.data(), rows.length);
    if (left + right == 0) {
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

void store_row(Core& core, Global target, const std::byte* values, int64_t bytes) {
  const AtomicMode atomic = core.registers.atomic;
  core.write(target, bytes, values, atomic.fold == Fold::kNone ? Touch::kWrite : Touch::kAtomic);
  if (core.is_dry()) return;
  if (atomic.fold == Fold::kNone) {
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

void copy_out(Core& core, const Copy& copy, Rows rows) {
  const Local source = core.local(copy.source, "src");
  const Global target = global_operand(core, copy.target, "dst");
  target.tensor->longest_write = std::max(target.tensor->longest_write, rows.count * rows.length);
  for (int64_t row = 0; row < rows.count; ++row) {
    const Range from{.begin = row * (align_up(rows.length, kBlockBytes) + rows.source_gap), .size = rows.length};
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

void execute(Core& core, const Copy& copy) {
  const bool is_to_ub = copy.way != Copy::kOut;
  const bool is_from_ub = copy.way != Copy::kIn;
  constexpr std::array kPipeOfWay = {Pipe::kMte2, Pipe::kMte3, Pipe::kV};
  core.begin(copy.name, kPipeOfWay.at(copy.way));
  const Rows rows = rows_of(core, copy, is_to_ub, is_from_ub);
  if (rows.count == 0 || rows.length == 0) return;
  if (!is_from_ub) return copy_in(core, copy, rows);
  is_to_ub ? copy_within(core, copy, joined(rows)) : copy_out(core, copy, joined(rows));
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
