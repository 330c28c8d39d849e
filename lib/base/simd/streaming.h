#pragma once

#include "lib/base/simd/lanes.h"
#include "lib/base/system/caches.h"

// Loops over more memory than the caches hold.
namespace tilecalc::simd {

/// How far ahead of a loop its memory is asked for.
inline constexpr int64_t kPrefetchedBytes = 2048;

/// The element may lie outside the tensor.
template <class T>
void prefetch(const T* tensor, int64_t element) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): such a pointer may not be formed by arithmetic
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(tensor) + (element * sizeof(T))));
}

/// The same for `count` elements from that one on.
template <class T>
void prefetch_run(const T* tensor, int64_t element, int64_t count) {
  for (int64_t i = 0; i < count; i += kCacheLineBytes / sizeof(T)) prefetch(tensor, element + i);
}

/// Stores past the caches, at a multiple of the vector's size. An Arm core does that unasked for whole lines in a row.
template <class T>
void stream(T* target, Lanes lanes) {
  std::array<T, kLanes> narrow;
  store(narrow.data(), lanes);
#if defined(__AVX__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  if constexpr (sizeof narrow == sizeof(__m128)) {
    _mm_stream_ps(reinterpret_cast<float*>(target), _mm_loadu_ps(reinterpret_cast<float*>(narrow.data())));
  } else if constexpr (sizeof narrow == sizeof(__m256)) {
    _mm256_stream_ps(reinterpret_cast<float*>(target), _mm256_loadu_ps(reinterpret_cast<float*>(narrow.data())));
  } else {
    _mm512_stream_ps(reinterpret_cast<float*>(target), _mm512_loadu_ps(narrow.data()));
  }
#else
  std::ranges::copy(narrow, target);
#endif
}

/// A thread calls this after its streamed stores, or another might not see them.
inline void finish(Stores stores) {
#ifdef __AVX__
  if (stores == Stores::kStreamed) _mm_sfence();
#else
  static_cast<void>(stores);
#endif
}

/// As `generate` in lanes.h. Only whole cache lines are streamed, since a line that gets both kinds of store is slow.
template <class T, class Function>
[[gnu::flatten]] void generate(T* target, int64_t count, Stores stores, Function lanes_at) {
  if (stores == Stores::kCached) return generate(target, count, lanes_at);
  constexpr int64_t kLine = kCacheLineBytes / sizeof(T);
  const auto first = std::min<int64_t>(-reinterpret_cast<uintptr_t>(target) / sizeof(T) % kLine, count);
  const int64_t end = first + ((count - first) / kLine * kLine);
  if (first > 0) generate(target, first, lanes_at);
  for (int64_t i = first; i < end; i += kLanes) stream(target + i, lanes_at(i));
  if (end < count) generate(target + end, count - end, [&](int64_t i) { return lanes_at(end + i); });
}

}  // namespace tilecalc::simd
