#pragma once

#include <atomic>
#include <cstddef>
#include <span>

namespace tilecalc::worker {

/// Where the plugin's code writes its tiling data. To zero all of it would cost more than a case does, so pages are
/// read-only until the code first writes to them, and only those are zeroed. A write past the end faults.
class DataBuffer {
 public:
  DataBuffer();

  void* zeroed();

  /// Cut to the capacity.
  std::span<const std::byte> first(size_t size) const;

  /// For a signal handler. If the fault was a first write to a page, it makes that writable and returns true.
  bool open_for(const void* address);

 private:
  size_t page_size_;
  std::byte* bytes_;
  std::atomic<size_t> writable_ = 0;
};

}  // namespace tilecalc::worker
