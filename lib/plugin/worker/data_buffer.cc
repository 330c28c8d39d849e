#include "lib/plugin/worker/data_buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "lib/base/system/process.h"
#include "lib/plugin/abi/interface.h"

namespace tilecalc::worker {
namespace {

constexpr size_t kCapacity = TILECALC_DATA_CAPACITY;

}  // namespace

DataBuffer::DataBuffer()
    : page_size_(getpagesize()),
      bytes_(static_cast<std::byte*>(mmap(nullptr, 2 * kCapacity, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
  if (bytes_ == MAP_FAILED) fail_system_call("allocate the tiling data");
  open_for(bytes_);
}

void* DataBuffer::zeroed() {
  std::fill_n(bytes_, writable_.load(), std::byte{});
  return bytes_;
}

std::span<const std::byte> DataBuffer::first(size_t size) const { return {bytes_, std::min(size, kCapacity)}; }

bool DataBuffer::open_for(const void* address) {
  const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(bytes_);
  if (offset < writable_ || offset >= kCapacity) return false;
  writable_ = ((offset / page_size_) + 1) * page_size_;
  return mprotect(bytes_, writable_, PROT_READ | PROT_WRITE) == 0;
}

}  // namespace tilecalc::worker
