#ifndef CENTRE_TILING_H_
#define CENTRE_TILING_H_

#include <cstdint>

struct CentreTiling {
  int64_t rows;
  int64_t columns;
};

#endif
