#pragma once

#include <span>
#include <vector>

#include "lib/sim/instructions/cube/layout.h"
#include "lib/sim/instructions/values.h"

namespace tilecalc::sim {

/// A plain matrix that the engine holds for itself. In a dry run it has no bytes.
struct Plain {
  Plain(const Core& core, int64_t element_bits, int64_t row_count, int64_t column_count)
      : bits(element_bits),
        rows(row_count),
        columns(column_count),
        pitch(ceil_div(columns * bits, 8)),
        bytes(core.is_dry() ? 0 : rows * pitch) {}

  std::byte* at(int64_t row, int64_t column) { return bytes.data() + (row * pitch) + (column * bits / 8); }
  const std::byte* at(int64_t row, int64_t column) const { return bytes.data() + (row * pitch) + (column * bits / 8); }

  Plain transposed(const Core& core) const;

  int64_t bits;
  int64_t rows;
  int64_t columns;
  int64_t pitch;  // in bytes
  std::vector<std::byte> bytes;
};

/// An operand in any memory. Ranges count bytes from its start.
class Place {
 public:
  Place(Core& core, const Local& local) : type(local.type), bits(local.bits), core_(core), local_(local) {}

  /// Takes the operand in whichever memory it is, at that memory's own alignment.
  Place(Core& core, const Operand& operand, std::string_view role, std::optional<int32_t> ub_slot = std::nullopt);

  bool is_global() const { return local_.memory == nullptr; }
  std::byte* data() const { return is_global() ? global_.data() : local_.data; }
  Place shifted(int64_t elements) const;

  /// Stops unless the memory has room for so many bytes at all. It comes before any loop or buffer of that size.
  void require_room(int64_t bytes) const;

  void read(Range bytes) const;

  /// Declares the write and makes it. To global memory it is atomic if the core is set so.
  void store(int64_t offset, const std::byte* values, int64_t bytes) const;

  void read(const Layout& layout, Window window) const;

  /// Declares the read, and returns the elements.
  Plain load(const Layout& layout, Window window) const;

  /// Stores a matrix so that its first element is at this row and column.
  void store(const Layout& layout, const Plain& values, int64_t row = 0, int64_t column = 0) const;

  Type type;
  int64_t bits;

 private:
  Core& core_;
  Local local_{};
  Global global_{};
};

/// Returns the memory of a core in which an operand lies, or nothing if it is global.
inline std::optional<MemoryKind> memory_of(const Core& core, const Operand& operand) {
  return core.run.space.memory_at(operand.address);
}

/// Returns the scales or the indices that go with an operand in L0A or L0B.
Local companion_of(const Core& core, const Local& operand);

}  // namespace tilecalc::sim
