#ifndef TILECALC_KERNEL_ENTRY_H_
#define TILECALC_KERNEL_ENTRY_H_

// The macros with which an entry takes its tiling, and states its type. The generated source that includes the kernel
// defines `TILING_KEY_VAR`, the macros of the ports, and the tiling structs of the host's `BEGIN_TILING_DATA_DEF`.

#include "engine.h"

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

constexpr CoreMix MixOf(KernelMetaType type) {
  if (type == KERNEL_TYPE_AIC_ONLY || type == KERNEL_TYPE_MIX_AIC_1_0) return {1, 0};
  if (type == KERNEL_TYPE_MIX_AIC_1_1) return {1, 1};
  return type == KERNEL_TYPE_MIX_AIC_1_2 ? CoreMix{1, 2} : CoreMix{0, 1};
}

/// The builder looks for this function among an object's symbols, to learn which sides it must compile.
template <bool kHasCube, bool kIsForKey>
void DeclareType(CoreMix mix) {
  Issue(TypeDeclaration{mix, kIsForKey});
}

template <class Struct>
TILECALC_UNWATCHED void ReadTiling(Struct& target, const uint8_t* tiling, size_t offset = 0) {
  const uint8_t* source = tiling + offset;
  Issue(ScalarAccess{"GET_TILING_DATA", reinterpret_cast<uintptr_t>(source), 0, sizeof target, false, nullptr});
  __builtin_memcpy(const_cast<void*>(static_cast<const void*>(&target)), source, sizeof target);
}

}  // namespace tilecalc_kernel

#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILECALC_DECLARE_TYPE(type, is_for_key) \
  ::tilecalc_kernel::DeclareType<::tilecalc_kernel::MixOf(type).cubes != 0, is_for_key>(::tilecalc_kernel::MixOf(type))
#define KERNEL_TASK_TYPE_DEFAULT(type) TILECALC_DECLARE_TYPE(type, false)
#define KERNEL_TASK_TYPE(key, type) \
  if (TILING_KEY_IS(key)) TILECALC_DECLARE_TYPE(type, true)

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

#endif
