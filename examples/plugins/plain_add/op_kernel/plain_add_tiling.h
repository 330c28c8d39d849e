#ifndef PLAIN_ADD_TILING_H_
#define PLAIN_ADD_TILING_H_

#include <cstdint>

struct PlainAddTiling {
  int64_t elements;
  int64_t elementsOfCore;
  int64_t tileLength;
};

#endif
