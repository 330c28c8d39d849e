#ifndef PROBE_TILING_H_
#define PROBE_TILING_H_

#include <cstdint>

/// Tells a test's kernel which of its trials to make.
struct ProbeTiling {
  char trial[32];
  int64_t seed;
  bool is_faulty;

  bool Is(const char* name) const {
    int at = 0;
    while (name[at] != 0 && name[at] == trial[at]) ++at;
    return name[at] == trial[at];
  }
};

#endif
