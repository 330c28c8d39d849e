#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "lib/base/range.h"
#include "lib/sim/interface/operands.h"

namespace tilecalc::sim {

/// The addresses of the device's memories. They lie far apart, so that a wild offset reaches no other tensor, and all
/// but the mapped ones fault. UB comes first. Each core has it at the same address, as on a device. The cube's
/// memories follow, and are not mapped, since a kernel's own code cannot load from them. Global memory comes last.
class AddressSpace {
 public:
  static constexpr int64_t kUbAddresses = int64_t{1} << 33;
  static constexpr int64_t kLocalAddresses = base_of(static_cast<MemoryKind>(kMemoryKinds));
  static constexpr int64_t kAddresses = int64_t{1} << 38;  // half of what the smallest AArch64 system has

  AddressSpace();
  AddressSpace(const AddressSpace&) = delete;
  AddressSpace& operator=(const AddressSpace&) = delete;
  ~AddressSpace();

  /// A multiple of 2^32, so that the low half of an address in UB is its offset.
  std::byte* first() const { return first_; }
  uint64_t address_of(int64_t offset) const { return reinterpret_cast<uintptr_t>(first_) + offset; }
  int64_t offset_of(uint64_t address) const {
    return static_cast<int64_t>(address - reinterpret_cast<uintptr_t>(first_));
  }

  /// Returns the memory of a core in which, or near which, an address lies.
  std::optional<MemoryKind> memory_at(uint64_t address) const {
    const int64_t offset = offset_of(address);
    if (offset <= -kUbAddresses || offset >= kLocalAddresses - kBefore) return std::nullopt;
    return offset < base_of(MemoryKind::kL1) - kBefore ? MemoryKind::kUb
                                                       : static_cast<MemoryKind>(((offset + kBefore) >> 32) - 2);
  }

  void map_zeros(Range addresses);

  /// Unless `is_shared`, what is written there does not reach the file.
  void map_file(Range addresses, int file, int64_t offset, bool is_shared);

  /// Maps these pages of a file now, which is quicker than a fault for every few of them. Old systems decline.
  void prepare_to_read(Range addresses);

  void unmap_global_memory();

 private:
  static constexpr int64_t kBefore = int64_t{1} << 28;  // the addresses before a memory that still count as its own

  void* reserved_;
  std::byte* first_;
};

}  // namespace tilecalc::sim
