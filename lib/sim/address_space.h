#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/base/range.h"

namespace tilecalc::sim {

/// The addresses of the device's memories. They lie far apart, so that a wild offset reaches no other tensor, and all
/// but the mapped ones fault. UB comes first. Each core has it at the same address, as on a device.
class AddressSpace {
 public:
  static constexpr int64_t kUbAddresses = int64_t{1} << 33;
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

  void map_zeros(Range addresses);

  /// Unless `is_shared`, what is written there does not reach the file.
  void map_file(Range addresses, int file, int64_t offset, bool is_shared);

  void unmap_global_memory();

 private:
  void* reserved_;
  std::byte* first_;
};

}  // namespace tilecalc::sim
