#include "lib/base/system/caches.h"

#include <fstream>

#include "lib/base/format.h"
#include "lib/base/numbers.h"

namespace tilecalc {
namespace {

/// `sysconf` and Eigen know the sizes on x86 only. Linux lists the two caches of the first level before the others.
int64_t size_of_level(int level, int64_t usual) {
  int64_t kibibytes = 0;
  std::ifstream(fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/size", level)) >> kibibytes;
  return kibibytes > 0 ? kibibytes * kKiB : usual;
}

}  // namespace

const Caches& Caches::of_this_machine() {
  static const Caches caches{.second = size_of_level(2, 512 * kKiB), .last = size_of_level(3, 16 * kMiB)};
  return caches;
}

// Other processes have their share of the last cache. No machine's is so small that a small loop need ask.
Stores stores_for(int64_t bytes) {
  return bytes > 2 * kMiB && bytes > Caches::of_this_machine().last / 2 ? Stores::kStreamed : Stores::kCached;
}

}  // namespace tilecalc
