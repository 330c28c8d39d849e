#pragma once

#include <cstdint>

// What this machine's caches mean for a loop. Only speed depends on it, and never a bit of a result.
namespace tilecalc {

inline constexpr int64_t kCacheLineBytes = 64;

/// The sizes in bytes, as the system states them for its first processor.
struct Caches {
  int64_t second;  // which a core has to itself
  int64_t last;

  static const Caches& of_this_machine();
};

/// A streamed store passes the caches by, and so saves reading the line that it overwrites.
enum class Stores : uint8_t { kCached, kStreamed };

/// Chooses for a loop that goes through so many bytes in all.
Stores stores_for(int64_t bytes);

}  // namespace tilecalc
