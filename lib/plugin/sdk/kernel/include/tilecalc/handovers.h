#ifndef TILECALC_KERNEL_HANDOVERS_H_
#define TILECALC_KERNEL_HANDOVERS_H_

// Order that passes through a word of global memory, or through one of the 950's mutexes.

#include "scalars.h"

namespace tilecalc_kernel {

/// Each event has a block of 32 bytes for each vector core.
inline void FlipFlag(Handover::Step step, bool is_vector_only, const AscendC::GlobalTensor<int32_t>& flags,
                     const AscendC::LocalTensor<int32_t>& room, int64_t core, int64_t event) {
  const int64_t cores = AscendC::GetBlockNum() * (is_vector_only ? 1 : 2);
  Issue(Handover{step, At(flags[((event * cores) + core) * AscendC::B32_DATA_NUM_PER_BLOCK]), At(room)});
}

template <class T>
T Uncached(const char* name, UncachedAccess::Step step, const T* address, T value = 0, T expected = 0) {
  return ValueOf<T>(Issue(UncachedAccess{name, step, At(address), ScalarOf<T>(value), ScalarOf<T>(expected)}));
}

}  // namespace tilecalc_kernel

#define TILECALC_FLAG_IN_MEMORY(Name, step)                                                                      \
  template <bool kIsVectorOnly = true>                                                                           \
  void Name(const GlobalTensor<int32_t>& flags, const LocalTensor<int32_t>& room, int32_t core, int32_t event) { \
    tk::FlipFlag(tk::Handover::step, kIsVectorOnly, flags, room, core, event);                                   \
  }

#define TILECALC_TURN(Name, step)                                                          \
  inline void Name(const GlobalTensor<int32_t>& flags, const LocalTensor<int32_t>& room) { \
    tk::Issue(tk::Handover{tk::Handover::step, tk::At(flags), tk::At(room)});              \
  }

#define TILECALC_SCALAR_ATOMIC(Name, step)                                   \
  template <class T, class Number>                                           \
  T Name(T* address, Number value) {                                         \
    return tk::Uncached<T>(#Name, tk::UncachedAccess::step, address, value); \
  }

namespace AscendC {

TILECALC_FLAG_IN_MEMORY(IBSet, kSet)
TILECALC_FLAG_IN_MEMORY(IBWait, kWait)
TILECALC_TURN(InitDetermineComputeWorkspace, kPrepareTurns)
TILECALC_TURN(WaitPreBlock, kAwaitTurn)
TILECALC_TURN(NotifyNextBlock, kPassTurn)

template <class T>
T ReadGmByPassDCache(const T* address) {
  return tk::Uncached("ReadGmByPassDCache", tk::UncachedAccess::kLoad, address);
}

template <class T, class Number>
void WriteGmByPassDCache(T* address, Number value) {
  tk::Uncached<T>("WriteGmByPassDCache", tk::UncachedAccess::kStore, address, value);
}

// These let kernels that have been fused into one overlap. Here each kernel ends before the next starts.
template <pipe_t kOfVector = PIPE_MTE3, pipe_t kOfCube = PIPE_FIX, bool kIsForced = false>
void SetNextTaskStart() {}

template <auto... kOptions>
void WaitPreTaskEnd() {}

#if __NPU_ARCH__ == 3510
TILECALC_SCALAR_ATOMIC(AtomicAdd, kAdd)
TILECALC_SCALAR_ATOMIC(AtomicMax, kMax)
TILECALC_SCALAR_ATOMIC(AtomicMin, kMin)
TILECALC_SCALAR_ATOMIC(AtomicExch, kExchange)

template <class T, class Expected, class Number>
T AtomicCas(T* address, Expected expected, Number value) {
  return tk::Uncached<T>("AtomicCas", tk::UncachedAccess::kExchangeIfEqual, address, value, expected);
}

using MutexID = uint8_t;

struct Mutex {
  template <pipe_t kPipe>
  static void Lock(MutexID id) {
    tk::Issue(tk::Locking{tk::Locking::kLock, tk::PipeOf(kPipe), id});
  }

  template <pipe_t kPipe>
  static void Unlock(MutexID id) {
    tk::Issue(tk::Locking{tk::Locking::kUnlock, tk::PipeOf(kPipe), id});
  }
};

inline MutexID AllocMutexID() { return tk::Issue(tk::Locking{tk::Locking::kAllocate, tk::Pipe::kS, 0}); }
inline void ReleaseMutexID(MutexID id) { tk::Issue(tk::Locking{tk::Locking::kRelease, tk::Pipe::kS, id}); }
#endif

}  // namespace AscendC

#endif
