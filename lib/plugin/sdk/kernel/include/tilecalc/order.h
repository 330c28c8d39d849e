#ifndef TILECALC_KERNEL_ORDER_H_
#define TILECALC_KERNEL_ORDER_H_

// Synchronisation within a core, and between cores.

#include "tensors.h"

// clang-format off
#define TILECALC_EVENTS(EVENT)                                                                                     \
  EVENT(MTE2, MTE1) EVENT(MTE1, MTE2) EVENT(MTE1, M) EVENT(M, MTE1) EVENT(MTE2, V) EVENT(V, MTE2) EVENT(MTE3, V)   \
  EVENT(V, MTE3) EVENT(M, V) EVENT(V, M) EVENT(V, V) EVENT(MTE3, MTE1) EVENT(MTE1, MTE3) EVENT(MTE1, V)            \
  EVENT(MTE2, M) EVENT(M, MTE2) EVENT(V, MTE1) EVENT(M, FIX) EVENT(FIX, M) EVENT(MTE3, MTE2) EVENT(MTE2, MTE3)     \
  EVENT(S, V) EVENT(V, S) EVENT(S, MTE2) EVENT(MTE2, S) EVENT(S, MTE3) EVENT(MTE3, S) EVENT(MTE2, FIX)             \
  EVENT(FIX, MTE2) EVENT(FIX, S) EVENT(M, S) EVENT(FIX, MTE3) EVENT(MTE1, FIX) EVENT(FIX, MTE1) EVENT(FIX, FIX)
// clang-format on
#define TILECALC_EVENT_NAME(from, to) from##_##to,
#define TILECALC_EVENT_PIPES(from, to) {PipeOf(PIPE_##from), PipeOf(PIPE_##to)},

namespace AscendC {

enum class HardEvent : uint8_t { TILECALC_EVENTS(TILECALC_EVENT_NAME) MAX };

}  // namespace AscendC

namespace tilecalc_kernel {

inline constexpr Pipe kEventPipes[][2] = {TILECALC_EVENTS(TILECALC_EVENT_PIPES){Pipe::kAll, Pipe::kAll}};

TILECALC_UNWATCHED inline int64_t IssueEvent(Event::Step step, AscendC::HardEvent event, int64_t id = 0) {
  const Pipe* pipes = kEventPipes[static_cast<size_t>(event)];
  return Issue(Event{step, pipes[0], pipes[1], id});
}

}  // namespace tilecalc_kernel

inline void pipe_barrier(pipe_t pipe) { AscendC::tk::Issue(AscendC::tk::Barrier{AscendC::tk::PipeOf(pipe)}); }

inline void set_flag(pipe_t from, pipe_t to, int32_t id) {
  using namespace tilecalc_kernel;
  Issue(Event{Event::kSet, PipeOf(from), PipeOf(to), id});
}

inline void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  using namespace tilecalc_kernel;
  Issue(Event{Event::kWait, PipeOf(from), PipeOf(to), id});
}

namespace AscendC {

using TEventID = int8_t;

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };
enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <HardEvent kEvent>
void SetFlag(int32_t id) {
  tk::IssueEvent(tk::Event::kSet, kEvent, id);
}

template <HardEvent kEvent>
void WaitFlag(int32_t id) {
  tk::IssueEvent(tk::Event::kWait, kEvent, id);
}

template <pipe_t kPipe>
void PipeBarrier() {
  pipe_barrier(kPipe);
}

/// Later instructions wait for the scalar unit's accesses.
template <MemDsbT kMemory>
void DataSyncBarrier() {
  pipe_barrier(PIPE_S);
}

template <pipe_t kFrom, pipe_t kTo>
class TQueSync {
 public:
  void SetFlag(TEventID id) { set_flag(kFrom, kTo, id); }
  void WaitFlag(TEventID id) { wait_flag(kFrom, kTo, id); }
};

template <bool kIsVectorOnly = true>
void SyncAll() {
  tk::Issue(tk::Meeting{kIsVectorOnly ? tk::Meeting::kSyncAll : tk::Meeting::kSyncBothKinds, tk::Pipe::kS, 0});
}

/// The engine makes the barrier itself, so it leaves both workspaces alone.
template <bool kIsVectorOnly = true>
void SyncAll(const GlobalTensor<int32_t>& /*flags*/, const LocalTensor<int32_t>& /*room*/, int32_t cores = 0) {
  tk::Issue(tk::Meeting{tk::Meeting::kSyncAll, tk::Pipe::kS, cores});
}

template <uint8_t kMode, pipe_t kPipe>
void CrossCoreSetFlag(uint16_t flag) {
  tk::Issue(tk::Meeting{tk::Meeting::kSet, tk::PipeOf(kPipe), flag, kMode});
}

template <uint8_t kMode = 0, pipe_t kPipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flag) {
  tk::Issue(tk::Meeting{tk::Meeting::kWait, tk::Pipe::kS, flag, kMode});
}

template <class T, CacheLine kLines, DcciDst kTarget = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
  tk::Issue(tk::Flush{tensor.tilecalc_address(), kLines == CacheLine::ENTIRE_DATA_CACHE});
}

// These change only the speed.
template <class T>
void DataCachePreload(const GlobalTensor<uint64_t>& /*tensor*/, T /*offset*/) {}
inline void ICachePreLoad(int64_t /*length*/) {}

}  // namespace AscendC

#endif
