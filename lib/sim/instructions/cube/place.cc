#include "lib/sim/instructions/cube/place.h"

#include <cstring>

#include "lib/sim/instructions/instructions.h"

namespace tilecalc::sim {
namespace {

int64_t alignment_of(MemoryKind memory) {
  switch (memory) {
    case MemoryKind::kL0A:
    case MemoryKind::kL0B: return kFractalBytes;
    case MemoryKind::kL0C:
    case MemoryKind::kBiasTable: return 64;
    case MemoryKind::kFixBuffer: return 128;
    default: return kBlockBytes;
  }
}

template <size_t kSize>
void transpose(const Plain& source, Plain& target) {
  for (int64_t row = 0; row < source.rows; ++row) {
    const std::byte* from = source.at(row, 0);
    std::byte* to = target.at(0, row);
    const int64_t pitch = target.pitch;
    for (int64_t left = source.columns; left > 0; --left, from += kSize, to += pitch) std::memcpy(to, from, kSize);
  }
}

void transpose_nibbles(const Plain& source, Plain& target) {
  for (int64_t i = 0; i < source.rows; ++i) {
    for (int64_t j = 0; j < source.columns; ++j) {
      *target.at(j, i) |= ((*source.at(i, j) >> (j % 2 * 4)) & std::byte{0xF}) << (i % 2 * 4);
    }
  }
}

}  // namespace

Plain Plain::transposed(const Core& core) const {
  Plain other(core, bits, columns, rows);  // NOLINT(readability-suspicious-call-argument)
  if (core.is_dry()) return other;
  switch (bits) {
    case 4: transpose_nibbles(*this, other); break;
    case 8: transpose<1>(*this, other); break;
    case 16: transpose<2>(*this, other); break;
    case 32: transpose<4>(*this, other); break;
    default: transpose<8>(*this, other);
  }
  return other;
}

Place::Place(Core& core, const Operand& operand, std::string_view role, std::optional<int32_t> ub_slot)
    : type(operand.type), bits(operand.bits), core_(core) {
  if (const std::optional<MemoryKind> memory = memory_of(core, operand)) {
    local_ = core.local_in(*memory, operand, role, alignment_of(*memory), ub_slot);
  } else {
    global_ = core.global(operand, role);
  }
}

Place Place::shifted(int64_t elements) const {
  Place later = *this;
  const int64_t bytes = elements * bits / 8;
  later.global_.offset += bytes;
  later.local_.offset += bytes;
  if (!is_global()) later.local_.data += bytes;
  return later;
}

void Place::require_room(int64_t bytes) const {
  const int64_t size = is_global() ? global_.tensor->bytes + kSlackBytes : local_.memory->facts.size;
  if (bytes <= size) return;
  core_.stop(is_global() ? Hazard::kOutOfBounds : local_.memory->facts.overflow, "{} moves {} bytes, and {} has {}",
             core_.name(), bytes, is_global() ? std::string_view(global_.tensor->name) : local_.memory->facts.name,
             is_global() ? global_.tensor->bytes : size);
}

void Place::read(Range bytes) const {
  is_global() ? core_.read(global_.shifted(bytes.begin), bytes.size) : core_.read(local_, bytes);
}

void Place::store(int64_t offset, const std::byte* values, int64_t bytes) const {
  if (bytes <= 0) return;
  if (is_global()) return store_row(core_, global_.shifted(offset), values, bytes);
  core_.write_values(local_, {.begin = offset, .size = bytes}, values);
  if (!core_.is_dry()) std::memmove(local_.data + offset, values, bytes);
}

void Place::read(const Layout& layout, Window window) const {
  Range pending;
  layout.for_each_run(window, [&](int64_t /*row*/, Range columns, int64_t offset) {
    const Range bytes{.begin = offset * bits / 8, .size = ((columns.size * bits) + 7) / 8};
    if (bytes.begin != pending.end()) read(std::exchange(pending, {.begin = bytes.begin}));
    pending.size += bytes.size;
  });
  read(pending);
}

Plain Place::load(const Layout& layout, Window window) const {
  read(layout, window);
  Plain values(core_, bits, window.rows.size, window.columns.size);
  if (core_.is_dry()) return values;
  const std::byte* first = data();
  layout.for_each_run(window, [&](int64_t row, Range columns, int64_t offset) {
    std::memcpy(values.at(row - window.rows.begin, columns.begin - window.columns.begin), first + (offset * bits / 8),
                ((columns.size * bits) + 7) / 8);
  });
  return values;
}

void Place::store(const Layout& layout, const Plain& values, int64_t row, int64_t column) const {
  if (is_global()) {
    global_.tensor->longest_write = std::max(global_.tensor->longest_write, values.rows * values.pitch);
  }
  // It is never empty, since a null pointer would say that the values are unknown, and a dry run must not say that.
  std::vector<std::byte> gathered(std::max<size_t>(values.bytes.size(), 1));
  Range pending;
  const Window window{.rows = {row, values.rows}, .columns = {column, values.columns}};
  layout.for_each_run(window, [&](int64_t own_row, Range columns, int64_t offset) {
    const Range bytes{.begin = offset * bits / 8, .size = ((columns.size * bits) + 7) / 8};
    if (bytes.begin != pending.end()) {
      store(pending.begin, gathered.data(), pending.size);
      pending = {.begin = bytes.begin};
    }
    if (!core_.is_dry()) {
      std::memcpy(&gathered[pending.size], values.at(own_row - row, columns.begin - column), bytes.size);
    }
    pending.size += bytes.size;
  });
  store(pending.begin, gathered.data(), pending.size);
}

Local companion_of(const Core& core, const Local& operand) {
  const MemoryKind own = operand.memory->kind;
  const MemoryKind kind = own == MemoryKind::kL0A ? MemoryKind::kCompanionA : MemoryKind::kCompanionB;
  const int64_t offset = (operand.offset - base_of(own)) / companion_ratio(core.run.launch);
  return core.local_in(kind, {.address = core.run.space.address_of(base_of(kind) + offset), .bits = 8}, operand.role,
                       1);
}

}  // namespace tilecalc::sim
