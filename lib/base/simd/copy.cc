#include "lib/base/simd/copy.h"

#include "lib/base/simd/streaming.h"

namespace tilecalc::simd {

void copy_from_far(const std::byte* source, int64_t bytes, std::byte* target) {
  constexpr int64_t kPage = 4096;  // at whose end the processor's own reading ahead stops
  int64_t done = 0;
  for (; done + kCacheLineBytes <= bytes; done += kCacheLineBytes) {
    prefetch(source, done + kPage);
    std::memcpy(target + done, source + done, kCacheLineBytes);
  }
  std::memcpy(target + done, source + done, bytes - done);
}

void copy_to_far(const std::byte* source, int64_t bytes, std::byte* target) {
  const auto first = std::min<int64_t>(-reinterpret_cast<uintptr_t>(target) % kCacheLineBytes, bytes);
  const int64_t end = bytes - ((bytes - first) % kCacheLineBytes);
  std::memcpy(target, source, first);
  for (int64_t done = first; done < end; done += sizeof(Lanes)) {
    std::array<float, kLanes> bits;
    std::memcpy(bits.data(), source + done, sizeof bits);
    stream(reinterpret_cast<float*>(target + done), load(bits.data()));
  }
  std::memcpy(target + end, source + end, bytes - end);
  finish(Stores::kStreamed);
}

}  // namespace tilecalc::simd
