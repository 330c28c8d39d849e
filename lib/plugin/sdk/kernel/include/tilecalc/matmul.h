#ifndef TILECALC_KERNEL_MATMUL_H_
#define TILECALC_KERNEL_MATMUL_H_

// Stands for `lib/matmul_intf.h`. It is not precompiled, because a kernel defines `ASCENDC_CUBE_ONLY` just before it.

#include "matmul_object.h"

namespace tilecalc_kernel {

template <class... Objects>
bool RegisterOn(AscendC::TPipe* /*pipe*/, Objects&&... objects) {
  return RegisterMatmuls(objects...);
}

}  // namespace tilecalc_kernel

#ifdef ASCENDC_CUBE_ONLY
#define TILECALC_MATMUL_IS_REMOTE false
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
  if ASCEND_IS_AIV                              \
    return;                                     \
  ::tilecalc_kernel::RegisterOn(pipe, __VA_ARGS__)
#else
// The engine does the cube core's work on the vector cores, so the cube core has nothing to serve.
#define TILECALC_MATMUL_IS_REMOTE true
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
  if (!::tilecalc_kernel::RegisterOn(pipe, __VA_ARGS__) && g_coreType == ::AscendC::AIC) return
#endif

#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ

namespace AscendC {

template <TILECALC_MATMUL_PARAMETERS>
using Matmul = tk::MatmulObject<TILECALC_MATMUL_IS_REMOTE, A, B, C, Bias, kConfig, Callbacks, Policy>;

}  // namespace AscendC

#endif
