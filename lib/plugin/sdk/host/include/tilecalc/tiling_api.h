#ifndef TILECALC_TILING_API_H_
#define TILECALC_TILING_API_H_

#include "tilecalc/graph.h"

namespace AscendC {

constexpr uint32_t BLOCK_CUBE = 16;
constexpr uint32_t ONE_BLK_SIZE = 32;

}  // namespace AscendC

#endif
