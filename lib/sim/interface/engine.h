#ifndef TILECALC_KERNEL_INTERFACE_ENGINE_H_
#define TILECALC_KERNEL_INTERFACE_ENGINE_H_

// All that passes between a user's kernel and the engine: a struct for each kind of instruction, and a table with a
// function for each struct. A kernel is compiled on demand against the installed copy of this folder, in C++17, so the
// two sides always agree.

#include "common.h"
#include "copies.h"
#include "cube.h"
#include "handovers.h"
#include "host.h"
#include "library.h"
#include "matmul.h"
#include "numbers.h"
#include "registers.h"
#include "sliced_copies.h"
#include "vector.h"

namespace tilecalc::sim {

/// A cube core passes these by.
using KindsOfVectorCore = decltype(CopyKinds() + SlicedCopyKinds() + VectorKinds() + LibraryKinds() + RegisterKinds());

using InstructionKinds = decltype(CommonKinds() + FractalCopyKinds() + CubeKinds() + MatmulKinds() + HandoverKinds() +
                                  NumberKinds() + KindsOfVectorCore());

using Handler = int64_t (*)(const void* instruction);

/// The kernel exports one of these as `tilecalc_engine`, and the engine fills it in.
struct Engine {
  uint64_t size = sizeof(Engine);
  const Handler* table = nullptr;  // in the order of `InstructionKinds`
  uint64_t first_address = 0;      // of the device's memories. UB starts here, at a multiple of 2^32
  uint64_t address_count = 0;
  int64_t (*serve_host)(const HostCall*) = nullptr;
};

/// An operator's kernel exports one of these as `tilecalc_entry`.
using Entry = void(uint8_t* const* arguments);

// A program exports these as `tilecalc_main` and `tilecalc_find_launch`.
using Main = int(int count, char** arguments);
using LaunchFinder = LaunchBody(const char* id);

}  // namespace tilecalc::sim

#endif
