#pragma once

#include <cstddef>
#include <cstdint>

namespace tilecalc::simd {

/// Copies between a small buffer and a tensor that the caches cannot hold, and whose next bytes will be wanted too.
/// `memcpy` sees only the buffer's size, so it neither streams nor reads ahead.
void copy_from_far(const std::byte* source, int64_t bytes, std::byte* target);
void copy_to_far(const std::byte* source, int64_t bytes, std::byte* target);

}  // namespace tilecalc::simd
