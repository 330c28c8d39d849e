#ifndef TILECALC_KERNEL_QUEUES_H_
#define TILECALC_KERNEL_QUEUES_H_

// `TPipe` and what it gives out. Their state is in the engine, and each object here holds only its number.

#include "order.h"

namespace tilecalc_kernel {

/// The pipe that fills a queue's buffers, and the one that takes them.
struct QueuePipes {
  Pipe producer;
  Pipe consumer;
};

constexpr QueuePipes PipesOf(AscendC::TPosition source, AscendC::TPosition target) {
  const MemoryKind from = MemoryOf(source);
  const MemoryKind to = MemoryOf(target);
  if (from == MemoryKind::kL0C) return {Pipe::kM, Pipe::kFix};
  if (to == MemoryKind::kL1) return {IsGlobal(source) ? Pipe::kMte2 : Pipe::kMte3, Pipe::kMte1};
  if (to == MemoryKind::kFixBuffer) return {Pipe::kMte1, Pipe::kFix};
  if (to != MemoryKind::kUb) return {IsGlobal(source) ? Pipe::kMte2 : Pipe::kMte1, Pipe::kM};
  // A queue with both ends in UB lies between a copy in and a copy out.
  return {IsGlobal(target) ? Pipe::kV : Pipe::kMte2, IsGlobal(source) ? Pipe::kV : Pipe::kMte3};
}

/// Where the data of a `TQue` at this position comes from.
constexpr AscendC::TPosition SourceOf(AscendC::TPosition position) {
  if (position == AscendC::TPosition::VECIN || MemoryOf(position) == MemoryKind::kL1) return AscendC::TPosition::GM;
  const bool is_own_source = MemoryOf(position) == MemoryKind::kUb || position == AscendC::TPosition::CO1;
  return is_own_source ? position : AscendC::TPosition::A1;
}

constexpr AscendC::TPosition TargetOf(AscendC::TPosition position) {
  const bool goes_out = position == AscendC::TPosition::VECOUT || position == AscendC::TPosition::CO1;
  return goes_out ? AscendC::TPosition::GM : position;
}

}  // namespace tilecalc_kernel

namespace AscendC {

using TBufHandle = uint8_t*;

/// Apart from `scmBlockGroup`, it changes only the code that the device's compiler makes.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

}  // namespace AscendC

namespace tilecalc_kernel {

constexpr bool IsForBlock(const AscendC::TQueConfig* config) { return config->scmBlockGroup; }
constexpr bool IsForBlock(int mask) { return (mask & 4) != 0; }

}  // namespace tilecalc_kernel

namespace AscendC {

template <TPosition kSource, TPosition kTarget, int32_t kDepth, auto kConfig = 0>
class TQueBind {
 public:
  static constexpr TPosition tilecalc_position = tk::IsGlobal(kTarget) || kSource == TPosition::CO1 ? kSource : kTarget;
  static constexpr int32_t tilecalc_depth = kDepth;
  static constexpr bool tilecalc_is_for_each_core = tilecalc_position == TPosition::TSCM && !tk::IsForBlock(kConfig);

  template <class T>
  LocalTensor<T> AllocTensor() {
    return Step<T>(tk::QueueStep::kAllocate, {});
  }

  template <class T>
  void AllocTensor(LocalTensor<T>& tensor) {
    tensor = AllocTensor<T>();
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    return EnQue<kSource, kTarget, T>(tensor);
  }

  template <TPosition kFrom, TPosition kTo, class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    Step<T, kFrom, kTo>(tk::QueueStep::kEnqueue, tensor.tilecalc_buffer);
    return true;
  }

  template <class T>
  LocalTensor<T> DeQue() {
    return Step<T>(tk::QueueStep::kDequeue, {});
  }

  template <TPosition kFrom, TPosition kTo, class T>
  LocalTensor<T> DeQue() {
    return DeQue<T>();
  }

  template <class T>
  void DeQue(LocalTensor<T>& tensor) {
    Step<T>(tk::QueueStep::kDequeue, tensor.tilecalc_buffer);
  }

  template <class T>
  void FreeTensor(const LocalTensor<T>& tensor) {
    Step<T>(tk::QueueStep::kFree, tensor.tilecalc_buffer);
  }

  void FreeAllEvent() { Ask(tk::QueueStep::kFreeEvents); }
  int32_t GetTensorCountInQue() { return Ask(tk::QueueStep::kCountQueued); }
  bool HasTensorInQue() { return GetTensorCountInQue() > 0; }
  bool VacantInQue() { return GetTensorCountInQue() < kDepth; }
  bool HasIdleBuffer() { return Ask(tk::QueueStep::kCountIdle) > 0; }

  // A kernel's own kind of pool calls these two.
  void InitStartBufHandle(TBufHandle pool, uint8_t count, uint32_t bytes) {
    tilecalc_number = tk::Issue(tk::Reserve{nullptr, static_cast<int32_t>(reinterpret_cast<intptr_t>(pool)), count,
                                            bytes, kDepth, false, 0, tk::MemoryOf(tilecalc_position), true});
  }

  template <class Pool>
  void InitBufHandle(Pool* /*pool*/, uint32_t index, TBufHandle /*handle*/, uint32_t offset, uint32_t bytes) {
    tk::Issue(tk::Placement{tilecalc_number, index, offset, bytes});
  }

  int32_t tilecalc_number = 0;

 protected:
  template <class T, TPosition kFrom = kSource, TPosition kTo = kTarget>
  TILECALC_UNWATCHED LocalTensor<T> Step(tk::QueueStep::Step step, tk::LocalBuffer buffer) {
    constexpr tk::QueuePipes kPipes = tk::PipesOf(kFrom, kTo);
    tk::Issue(tk::QueueStep{step, tilecalc_number, kPipes.producer, kPipes.consumer, &buffer});
    return LocalTensor<T>(buffer);
  }

 private:
  int32_t Ask(tk::QueueStep::Step step) { return tk::Issue(tk::QueueStep{step, tilecalc_number, {}, {}, nullptr}); }
};

template <TPosition kPosition, int32_t kDepth, auto kConfig = 0>
class TQue : public TQueBind<tk::SourceOf(kPosition), tk::TargetOf(kPosition), kDepth, kConfig> {};

/// A queue in L1 that a vector core fills, for the Matmul object.
template <TPosition kSource, int32_t kDepth = 1, auto kConfig = 0>
using TSCM = TQueBind<kSource, TPosition::TSCM, kDepth, kConfig>;

/// Its methods of a queue order nothing.
template <TPosition kPosition = TPosition::LCM>
class TBuf : public TQueBind<kPosition, kPosition, 0> {
 public:
  template <class T>
  LocalTensor<T> Get() {
    return this->template Step<T>(tk::QueueStep::kGet, {});
  }

  template <class T>
  LocalTensor<T> Get(uint32_t size) {
    return GetWithOffset<T>(size, 0);
  }

  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t size, uint32_t byte_offset) {
    LocalTensor<T> tensor(Get<uint8_t>()[byte_offset].tilecalc_buffer);
    tensor.SetSize(size);
    return tensor;
  }

  template <class T>
  LocalTensor<T> AllocTensor() {
    return Get<T>();
  }

  template <class T>
  LocalTensor<T> DeQue() {
    return Get<T>();
  }

  template <class T>
  void EnQue(const LocalTensor<T>& /*tensor*/) {}

  template <class T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) {}
};

}  // namespace AscendC

namespace tilecalc_kernel {

/// What `TPipe` and `TBufPool` share.
class BufferSource {
 public:
  template <class Queue>
  bool InitBuffer(Queue& queue, Whole count, Whole bytes) {
    queue.tilecalc_number = Issue(Reserve{tilecalc_owner, tilecalc_number, count, bytes, Queue::tilecalc_depth, false,
                                          0, MemoryOf(Queue::tilecalc_position), Queue::tilecalc_is_for_each_core});
    return true;
  }

  template <AscendC::TPosition kPosition>
  bool InitBuffer(AscendC::TBuf<kPosition>& buffer, Whole bytes) {
    return InitBuffer(buffer, 1, bytes);
  }

  bool InitBufPool(BufferSource& pool, Whole bytes, const BufferSource& shared = BufferSource(0)) {
    pool.tilecalc_number = Issue(
        Reserve{tilecalc_owner, tilecalc_number, 1, bytes, 0, true, shared.tilecalc_number, pool.tilecalc_memory});
    return true;
  }

  void Reset() { Issue(PoolStep{PoolStep::kReset, tilecalc_number}); }

  int32_t tilecalc_number;
  MemoryKind tilecalc_memory = MemoryKind::kUb;
  const void* tilecalc_owner = nullptr;

 protected:
  explicit BufferSource(int32_t number) : tilecalc_number(number) {}
};

}  // namespace tilecalc_kernel

namespace AscendC {

template <TPosition kPosition, uint32_t kMostBuffers = 4>
class TBufPool : public tk::BufferSource {
 public:
  TBufPool() : BufferSource(-1) { tilecalc_memory = tk::MemoryOf(kPosition); }
};

class TPipe : public tk::BufferSource {
 public:
  TPipe() : BufferSource(0) {
    tilecalc_owner = this;
    tk::Issue(tk::PoolStep{tk::PoolStep::kCreate});
  }
  TPipe(const TPipe& /*other*/) : BufferSource(0), is_destroyed_(true) {}
  TPipe& operator=(const TPipe&) = default;
  ~TPipe() noexcept(false) {
    if (!is_destroyed_) Destroy();
  }

  void Init() { Reset(); }

  void DestroyWithoutPipeAll() {
    is_destroyed_ = true;
    tk::Issue(tk::PoolStep{tk::PoolStep::kDestroy, 0, false});
  }

  void Destroy() {
    is_destroyed_ = true;
    tk::Issue(tk::PoolStep{tk::PoolStep::kDestroy});
  }

  template <HardEvent kEvent>
  TEventID AllocEventID() {
    return tk::IssueEvent(tk::Event::kAllocate, kEvent);
  }

  template <HardEvent kEvent>
  void ReleaseEventID(TEventID id) {
    tk::IssueEvent(tk::Event::kRelease, kEvent, id);
  }

  template <HardEvent kEvent>
  TEventID FetchEventID() {
    return FetchEventID(kEvent);
  }

  TEventID FetchEventID(HardEvent event) { return tk::IssueEvent(tk::Event::kFetch, event); }

  /// A `TPipe` that stands for the running core's own.
  explicit TPipe(std::nullptr_t) : BufferSource(0), is_destroyed_(true) {}

 private:
  bool is_destroyed_ = false;
};

template <class T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor) {
  tk::Issue(tk::QueueStep{tk::QueueStep::kPopStack, 0, {}, {}, &tensor.tilecalc_buffer});
  return true;
}

}  // namespace AscendC

inline AscendC::TPipe tilecalc_pipe(nullptr);

inline AscendC::TPipe* GetTPipePtr() { return &tilecalc_pipe; }

namespace AscendC {
using ::GetTPipePtr;
}  // namespace AscendC

#endif
