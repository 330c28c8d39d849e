#pragma once

#include <atomic>
#include <cstddef>
#include <span>

namespace tilecalc::worker {

/// The buffer for the plugin's tiling data. Zeroing all of it would cost more than a case does, so pages are read-only
/// until the plugin first writes to them, and only the writable ones are zeroed. A write past the end faults.
class DataBuffer {
 public:
  DataBuffer();

  void* zeroed();

  /// Returns the first `size` bytes, or the whole buffer if `size` is above its capacity.
  std::span<const std::byte> first(size_t size) const;

  /// A signal handler calls this. If the fault was a first write to a page, it makes that writable and returns true.
  bool open_for(const void* address);

 private:
  size_t page_size_;
  std::byte* bytes_;
  std::atomic<size_t> writable_ = 0;
};

}  // namespace tilecalc::worker
