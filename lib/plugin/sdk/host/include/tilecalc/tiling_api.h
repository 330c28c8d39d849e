#ifndef TILECALC_TILING_API_H_
#define TILECALC_TILING_API_H_

#include "tilecalc/graph.h"

namespace AscendC {

// A program that launches kernels has these from the kernel's headers.
#ifndef ASCC_PARAM_BLOCK_CUBE
constexpr uint32_t BLOCK_CUBE = 16;
constexpr uint32_t ONE_BLK_SIZE = 32;
#endif

}  // namespace AscendC

#endif
