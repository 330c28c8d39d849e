#include "lib/plugin/worker/memory_limit.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace tilecalc::worker {
namespace {

const rlimit& first_limit() {
  static const rlimit first = [] {
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    return limit;
  }();
  return first;
}

}  // namespace

void limit_growth(int64_t bytes) {
  rlimit limit = first_limit();
  rlim_t pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> pages)) return;
  limit.rlim_cur = std::min(limit.rlim_cur, (pages * getpagesize()) + bytes);
  setrlimit(RLIMIT_AS, &limit);
}

void lift_growth_limit() { setrlimit(RLIMIT_AS, &first_limit()); }

}  // namespace tilecalc::worker
