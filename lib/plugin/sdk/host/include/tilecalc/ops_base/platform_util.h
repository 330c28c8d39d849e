#ifndef TILECALC_OPS_BASE_PLATFORM_UTIL_H_
#define TILECALC_OPS_BASE_PLATFORM_UTIL_H_

#include "tilecalc/log.h"

namespace tilecalc_host {

const TilecalcPlatform& Platform();

}  // namespace tilecalc_host

namespace Ops::Base {

template <class Context>
uint32_t GetUbBlockSize(const Context* /*context*/) {
  return tilecalc_host::Platform().block_size;
}

template <class Context>
uint32_t GetVRegSize(const Context* /*context*/) {
  return 256;
}

template <class Context>
uint32_t GetCacheLineSize(const Context* /*context*/) {
  return 256;
}

template <class Context>
uint32_t GetSimtMaxThreadNum(const Context* /*context*/) {
  return 2048;
}

template <class Context>
uint32_t GetAivCoreNum(const Context* /*context*/) {
  return tilecalc_host::Platform().vector_cores;
}

template <class Context>
uint32_t GetAicCoreNum(const Context* /*context*/) {
  return tilecalc_host::Platform().cube_cores;
}

template <class Context>
uint32_t GetUbSize(const Context* /*context*/) {
  return tilecalc_host::Platform().ub_size - tilecalc_host::Platform().reserved_bytes;
}

template <class Context>
uint32_t GetWorkspaceSize(const Context* /*context*/) {
  return tilecalc_host::Platform().system_workspace;
}

}  // namespace Ops::Base

#endif
