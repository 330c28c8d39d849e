#ifndef TILECALC_KERNEL_INTERFACE_HOST_H_
#define TILECALC_KERNEL_INTERFACE_HOST_H_

// What a program with its own `main` asks of the device, outside any kernel.

#include "operands.h"

namespace tilecalc::sim {

/// Runs one core of a launch.
using LaunchBody = void (*)(const void* arguments);

struct HostCall {
  enum What : uint8_t {
    kAllocate,        // gives the address
    kAllocateShared,  // the same, of memory that the host may touch too
    kRelease,
    kCopy,
    kFill,
    kLaunch,
    kSetKey,
    kSetMix,
    kAskCubeCores,
    kAskVectorCores,
  };
  What what;
  const char* name;
  void* target = nullptr;
  const void* source = nullptr;  // of a launch, its arguments
  int64_t count = 0;             // of bytes or of blocks, or the key
  int32_t byte = 0;
  const char* id = nullptr;  // of a launch, the same on both sides
  CoreMix mix{};
};

}  // namespace tilecalc::sim

#endif
