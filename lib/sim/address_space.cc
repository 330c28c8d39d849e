#include "lib/sim/address_space.h"

#include <sys/mman.h>

#include "lib/base/system/process.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kUbAlignment = int64_t{1} << 32;
constexpr int kUnbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

void* map(void* address, int64_t bytes, int protection, int flags, int file = -1, int64_t offset = 0) {
  void* mapped = mmap(address, bytes, protection, flags | (address != nullptr ? MAP_FIXED : 0), file, offset);
  if (mapped == MAP_FAILED) fail_system_call("reserve addresses for the kernel's memory");
  return mapped;
}

}  // namespace

AddressSpace::AddressSpace()
    : reserved_(map(nullptr, kAddresses + kUbAlignment, PROT_NONE, kUnbacked)),
      first_(static_cast<std::byte*>(reserved_)) {
  first_ += -reinterpret_cast<uintptr_t>(first_) % kUbAlignment;
  map_zeros({.size = kUbAlignment / 2});  // the largest UB that a platform may have
}

AddressSpace::~AddressSpace() { munmap(reserved_, kAddresses + kUbAlignment); }

void AddressSpace::map_zeros(Range addresses) {
  map(first_ + addresses.begin, addresses.size, PROT_READ | PROT_WRITE, kUnbacked);
}

void AddressSpace::map_file(Range addresses, int file, int64_t offset, bool is_shared) {
  map(first_ + addresses.begin, addresses.size, PROT_READ | PROT_WRITE,
      is_shared ? MAP_SHARED | MAP_POPULATE : MAP_PRIVATE | MAP_NORESERVE, file, offset);
}

void AddressSpace::prepare_to_read(Range addresses) {
  constexpr int kPopulateRead = 22;  // MADV_POPULATE_READ, which the headers of old systems lack
  madvise(first_ + addresses.begin, addresses.size, kPopulateRead);
}

void AddressSpace::unmap_global_memory() {
  map(first_ + kLocalAddresses, kAddresses - kLocalAddresses, PROT_NONE, kUnbacked);
}

}  // namespace tilecalc::sim
