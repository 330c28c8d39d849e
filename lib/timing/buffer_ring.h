#pragma once

#include <algorithm>
#include <array>

#include "lib/timing/recording.h"

namespace tilecalc::timing {

/// Buffers that are used in rotation. It keeps the flag that frees each.
class BufferRing {
 public:
  /// More than this many buffers hide nothing further.
  static constexpr int64_t kMostBuffers = 3;

  explicit BufferRing(int64_t buffers) : size_(std::clamp<int64_t>(buffers, 1, kMostBuffers)) { flags_.fill(kNoStep); }

  int64_t size() const { return size_; }
  StepId next_free() const { return flags_[next_]; }

  void free_at(StepId flag) {
    flags_[next_] = flag;
    next_ = (next_ + 1) % size_;
  }

 private:
  std::array<StepId, kMostBuffers> flags_{};
  int64_t size_;
  int64_t next_ = 0;
};

}  // namespace tilecalc::timing
