#ifndef TILECALC_KERNEL_ENTRY_H_
#define TILECALC_KERNEL_ENTRY_H_

// The macros with which an entry takes its tiling, and states its type. The generated source that includes the kernel
// defines `TILING_KEY_VAR`, the macros of the ports, and the tiling structs of the host's `BEGIN_TILING_DATA_DEF`.

#include "engine.h"

#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_COMPLEX64 16
#define DT_COMPLEX128 17
#define DT_UNDEFINED 28
#define DT_BF16 27
#define DT_INT4 29
#define DT_UINT1 30
#define DT_COMPLEX32 33
#define DT_HIFLOAT8 34
#define DT_FLOAT8_E5M2 35
#define DT_FLOAT8_E4M3FN 36
#define DT_FLOAT8_E8M0 37
#define DT_FLOAT4_E2M1 40
#define DT_FLOAT4_E1M2 41

#define FORMAT_NCHW 0
#define FORMAT_NHWC 1
#define FORMAT_ND 2
#define FORMAT_NC1HWC0 3
#define FORMAT_FRACTAL_Z 4
#define FORMAT_HWCN 16
#define FORMAT_NDHWC 27
#define FORMAT_FRACTAL_NZ 29
#define FORMAT_NCDHW 30
#define FORMAT_NDC1HWC0 32

enum KernelMetaType {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
};

namespace tilecalc_kernel {

inline void RequireVectorType(KernelMetaType type) {
  const bool has_cube =
      type == KERNEL_TYPE_AIC_ONLY || (KERNEL_TYPE_MIX_AIC_1_0 <= type && type <= KERNEL_TYPE_MIX_AIC_1_2);
  if (has_cube) Refuse("cube cores, as its kernel type says");
}

template <class Struct>
TILECALC_UNWATCHED void ReadTiling(Struct& target, const uint8_t* tiling, size_t offset = 0) {
  const uint8_t* source = tiling + offset;
  Issue(ScalarAccess{"GET_TILING_DATA", reinterpret_cast<uintptr_t>(source), 0, sizeof target, false, nullptr});
  __builtin_memcpy(const_cast<void*>(static_cast<const void*>(&target)), source, sizeof target);
}

}  // namespace tilecalc_kernel

#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define KERNEL_TASK_TYPE_DEFAULT(type) ::tilecalc_kernel::RequireVectorType(type)
#define KERNEL_TASK_TYPE(key, type) \
  if (TILING_KEY_IS(key)) ::tilecalc_kernel::RequireVectorType(type)

#define REGISTER_TILING_DEFAULT(...) using TilecalcTiling = __VA_ARGS__
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...)
#define REGISTER_NONE_TILING

#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) \
  Struct name;                                            \
  ::tilecalc_kernel::ReadTiling(name, tiling);
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(TilecalcTiling, name, tiling)
#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling) \
  decltype(Struct::member) name;                             \
  ::tilecalc_kernel::ReadTiling(name, tiling, offsetof(Struct, member));
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, tiling) Struct* name = (Struct*)(tiling);
#define __tiling_data_ptr__

// A kernel's header declares its template key for the host too. The host's plugin has already unpacked the key.
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7

#endif
