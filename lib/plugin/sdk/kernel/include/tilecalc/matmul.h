#ifndef TILECALC_KERNEL_MATMUL_H_
#define TILECALC_KERNEL_MATMUL_H_

// Stands for `lib/matmul_intf.h`. It is not precompiled, because a kernel defines `ASCENDC_CUBE_ONLY` just before it.

#include "matmul_object.h"

namespace tilecalc_kernel {

inline void InitMatmuls() {}

template <class Object>
void InitMatmuls(Object& object) {
  object.Init(nullptr);
}

template <class Object, class Next, class... Others>
void InitMatmuls(Object& object, Next& next, Others&... others) {
  if constexpr (std::is_convertible_v<Next&, const void*>) {
    object.Init(next);
    InitMatmuls(others...);
  } else {
    object.Init(nullptr);
    InitMatmuls(next, others...);
  }
}

/// Takes objects, each of which may be followed by its tiling. Returns whether the cube core goes on by itself.
template <class Object, class... Others>
bool RegisterMatmuls(AscendC::TPipe* /*pipe*/, Object& object, Others&&... others) {
  InitMatmuls(object, others...);
  return Object::tilecalc_has_two_masters;
}

}  // namespace tilecalc_kernel

#ifdef ASCENDC_CUBE_ONLY
#define TILECALC_MATMUL_IS_REMOTE false
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
  if ASCEND_IS_AIV                              \
    return;                                     \
  ::tilecalc_kernel::RegisterMatmuls(pipe, __VA_ARGS__)
#else
// The engine does the cube core's work on the vector cores, so the cube core has nothing to serve.
#define TILECALC_MATMUL_IS_REMOTE true
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
  if (!::tilecalc_kernel::RegisterMatmuls(pipe, __VA_ARGS__) && g_coreType == ::AscendC::AIC) return
#endif

#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ

namespace AscendC {

template <TILECALC_MATMUL_PARAMETERS>
using Matmul = tk::MatmulObject<TILECALC_MATMUL_IS_REMOTE, A, B, C, Bias, kConfig, Callbacks, Policy>;

}  // namespace AscendC

#endif
