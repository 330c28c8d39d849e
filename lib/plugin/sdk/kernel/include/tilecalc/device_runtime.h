#ifndef TILECALC_KERNEL_DEVICE_RUNTIME_H_
#define TILECALC_KERNEL_DEVICE_RUNTIME_H_

// Stands for `acl/acl.h`: the calls with which a program moves its data and waits for its launches. Each copy and each
// launch is done before its call returns, so streams and events have nothing to do.

#include <cstdio>
#include <cstdlib>

#include "program.h"
#include "runtime_types.h"

namespace tilecalc_kernel {

inline aclError GiveHandle(void** handle) {
  static char any;
  if (handle == nullptr) return ACL_ERROR_INVALID_PARAM;
  *handle = &any;
  return ACL_SUCCESS;
}

}  // namespace tilecalc_kernel

inline aclError aclInit(const char* /*configuration*/) { return ACL_SUCCESS; }
inline aclError aclFinalize() { return ACL_SUCCESS; }
inline aclError aclrtSetDevice(int32_t /*device*/) { return ACL_SUCCESS; }
inline aclError aclrtResetDevice(int32_t /*device*/) { return ACL_SUCCESS; }
inline aclError aclrtSynchronizeDevice() { return ACL_SUCCESS; }
inline aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return ACL_SUCCESS; }
inline const char* aclGetRecentErrMsg() { return nullptr; }

inline aclError aclrtCreateContext(aclrtContext* context, int32_t /*device*/) {
  return tilecalc_kernel::GiveHandle(context);
}
inline aclError aclrtSetCurrentContext(aclrtContext /*context*/) { return ACL_SUCCESS; }
inline aclError aclrtDestroyContext(aclrtContext /*context*/) { return ACL_SUCCESS; }

inline aclError aclrtCreateStream(aclrtStream* stream) { return tilecalc_kernel::GiveHandle(stream); }
inline aclError aclrtSynchronizeStream(aclrtStream /*stream*/) { return ACL_SUCCESS; }
inline aclError aclrtSynchronizeStreamWithTimeout(aclrtStream /*stream*/, int32_t /*time*/) { return ACL_SUCCESS; }
inline aclError aclrtDestroyStream(aclrtStream /*stream*/) { return ACL_SUCCESS; }

inline aclError aclrtCreateEvent(aclrtEvent* event) { return tilecalc_kernel::GiveHandle(event); }
inline aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flags*/) { return aclrtCreateEvent(event); }
inline aclError aclrtRecordEvent(aclrtEvent /*event*/, aclrtStream /*stream*/) { return ACL_SUCCESS; }
inline aclError aclrtStreamWaitEvent(aclrtStream /*stream*/, aclrtEvent /*event*/) { return ACL_SUCCESS; }
inline aclError aclrtSynchronizeEvent(aclrtEvent /*event*/) { return ACL_SUCCESS; }
inline aclError aclrtDestroyEvent(aclrtEvent /*event*/) { return ACL_SUCCESS; }

inline aclError aclrtGetDeviceInfo(uint32_t /*device*/, aclrtDevAttr attribute, int64_t* value) {
  using tilecalc_kernel::HostCall;
  *value = tilecalc_kernel::AskDevice(
      {attribute == ACL_DEV_ATTR_VECTOR_CORE_NUM ? HostCall::kAskVectorCores : HostCall::kAskCubeCores, ""});
  return ACL_SUCCESS;
}

inline aclError aclrtMalloc(void** memory, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  using namespace tilecalc_kernel;
  if (memory == nullptr || bytes == 0) return ACL_ERROR_INVALID_PARAM;
  *memory =
      ValueOf<void*>(AskDevice({HostCall::kAllocate, "aclrtMalloc", nullptr, nullptr, static_cast<int64_t>(bytes)}));
  return *memory != nullptr ? ACL_SUCCESS : ACL_ERROR_BAD_ALLOC;
}

inline aclError aclrtFree(void* memory) {
  tilecalc_kernel::AskDevice({tilecalc_kernel::HostCall::kRelease, "aclrtFree", memory});
  return ACL_SUCCESS;
}

inline aclError aclrtMallocHost(void** memory, size_t bytes) {
  if (memory == nullptr || bytes == 0) return ACL_ERROR_INVALID_PARAM;
  *memory = std::calloc(bytes, 1);
  return *memory != nullptr ? ACL_SUCCESS : ACL_ERROR_BAD_ALLOC;
}

inline aclError aclrtFreeHost(void* memory) {
  std::free(memory);
  return ACL_SUCCESS;
}

/// The addresses say which way the bytes go.
inline aclError aclrtMemcpy(void* target, size_t room, const void* source, size_t bytes, aclrtMemcpyKind /*kind*/) {
  using namespace tilecalc_kernel;
  if (bytes == 0) return ACL_SUCCESS;
  if (bytes > room || target == nullptr || source == nullptr) return ACL_ERROR_INVALID_PARAM;
  AskDevice({HostCall::kCopy, "aclrtMemcpy", target, source, static_cast<int64_t>(bytes)});
  return ACL_SUCCESS;
}

inline aclError aclrtMemcpyAsync(void* target, size_t room, const void* source, size_t bytes, aclrtMemcpyKind kind,
                                 aclrtStream /*stream*/) {
  return aclrtMemcpy(target, room, source, bytes, kind);
}

inline aclError aclrtMemset(void* target, size_t room, int32_t byte, size_t bytes) {
  using namespace tilecalc_kernel;
  if (bytes > room || target == nullptr) return ACL_ERROR_INVALID_PARAM;
  AskDevice({HostCall::kFill, "aclrtMemset", target, nullptr, static_cast<int64_t>(bytes), byte});
  return ACL_SUCCESS;
}

inline aclError aclrtMemsetAsync(void* target, size_t room, int32_t byte, size_t bytes, aclrtStream /*stream*/) {
  return aclrtMemset(target, room, byte, bytes);
}

inline float aclFloat16ToFloat(aclFloat16 bits) { return half::tilecalc_of_bits(bits); }
inline aclFloat16 aclFloatToFloat16(float value) { return half(value).tilecalc_bits(); }

#endif
