#ifndef TILECALC_KERNEL_SIMT_H_
#define TILECALC_KERNEL_SIMT_H_

// The 950's threads are not simulated. This declares what their functions use most, so that a source compiles if only
// some of its tiling keys need them. Starting such a function ends the run.

#include "engine.h"

#define __simt_vf__
#define __simt_callee__
#define __launch_bounds__(...)
#define LAUNCH_BOUND(...)

struct dim3 {
  constexpr dim3(uint32_t width = 1, uint32_t height = 1, uint32_t depth = 1) : x(width), y(height), z(depth) {}

  uint32_t x;
  uint32_t y;
  uint32_t z;
};

namespace cce {
using ::dim3;
}  // namespace cce

inline constexpr dim3 threadIdx;
inline constexpr dim3 blockDim;
inline constexpr dim3 blockIdx;
inline constexpr dim3 gridDim;

namespace tilecalc_kernel {

inline uint32_t RefuseThreads() {
  Refuse("SIMT, the 950's threads");
  return 0;
}

}  // namespace tilecalc_kernel

#define TILECALC_SIMT_QUERY(Name)              \
  template <int32_t kAxis = 0>                 \
  uint32_t Name() {                            \
    return ::tilecalc_kernel::RefuseThreads(); \
  }

#define TILECALC_SIMT_FUNCTION(Name)    \
  template <class T, class... Rest>     \
  T Name(T first, Rest... /*rest*/) {   \
    ::tilecalc_kernel::RefuseThreads(); \
    return first;                       \
  }

#define TILECALC_SIMT_ATOMIC(Name)      \
  template <class T, class... Rest>     \
  T Name(T* place, Rest... /*rest*/) {  \
    ::tilecalc_kernel::RefuseThreads(); \
    return *place;                      \
  }

template <auto kFunction, class... Arguments>
void asc_vf_call(dim3 /*threads*/, Arguments&&... /*arguments*/) {
  tilecalc_kernel::RefuseThreads();
}

TILECALC_SIMT_QUERY(asc_syncthreads)
TILECALC_SIMT_ATOMIC(asc_atomic_add)

namespace AscendC::Simt {

using Dim3 = dim3;

template <auto kFunction, class... Arguments>
void VF_CALL(Dim3 /*threads*/, Arguments&&... /*arguments*/) {
  tk::RefuseThreads();
}

TILECALC_SIMT_QUERY(GetThreadIdx)
TILECALC_SIMT_QUERY(GetThreadNum)
TILECALC_SIMT_QUERY(GetBlockIdx)
TILECALC_SIMT_QUERY(GetBlockNum)
TILECALC_SIMT_QUERY(ThreadBarrier)
TILECALC_SIMT_FUNCTION(UintDiv)
TILECALC_SIMT_ATOMIC(AtomicAdd)

}  // namespace AscendC::Simt

#endif
