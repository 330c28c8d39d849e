#ifndef TILECALC_KERNEL_TILING_H_
#define TILECALC_KERNEL_TILING_H_

#include "tilecalc/cube_tiling.h"

using AscendC::tiling::TCubeTiling;

// A kernel's generated source then does not declare it again.
#define TILECALC_HAS_TWIN_TCubeTiling

#endif
