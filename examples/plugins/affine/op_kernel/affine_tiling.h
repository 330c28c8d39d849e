#ifndef AFFINE_TILING_H_
#define AFFINE_TILING_H_

#include <cstdint>

struct AffineTiling {
  int64_t elements;
  int64_t elementsOfCore;
  int64_t elementsOfTile;
  float scale;
  float shift;
};

#endif
