#ifndef TILECALC_KERNEL_TILING_H_
#define TILECALC_KERNEL_TILING_H_

#include "tilecalc/cube_tiling.h"

using AscendC::tiling::TCubeTiling;

#endif
