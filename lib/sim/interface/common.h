#ifndef TILECALC_KERNEL_INTERFACE_COMMON_H_
#define TILECALC_KERNEL_INTERFACE_COMMON_H_

// The instructions that both kinds of core have.

#include "operands.h"

namespace tilecalc::sim {

// The scalar unit.

struct Query {
  enum What : uint8_t {
    kBlockIndex,
    kBlockCount,
    kBlock,
    kSubBlockIndex,
    kSubBlockCount,
    kTilingKey,
    kCycle,
    kWorkspace,
    kSystemWorkspace,
    kSum,
    kExtreme,
    kExtremeIndex,
    kMerged,
    kNextTurn
  };
  What what;
};

/// Comes just before the kernel loads or stores the bytes itself.
struct ScalarAccess {
  const char* name;
  uint64_t address;
  int32_t buffer;
  int32_t bytes;
  bool is_store;
  const void* value;  // of a store, if it is known
};

/// Gives where the bytes can be read behind the engine's back, or 0 if they are not all in their memory.
struct Peek {
  uint64_t address;
  int64_t bytes;
};

struct Setting {
  enum What : uint8_t { kCounterMode, kMaskBits, kMaskLength, kDequantScale, kPadding };
  What what;
  uint64_t low = 0;  // a length counts elements, of which a repeat has `high`
  uint64_t high = 0;
};

struct AtomicMode {
  Fold fold;
  Type type;
};

struct Print {
  const char* text;
};

/// Ends the run: as a fault of the kernel, or because it needs what the engine lacks.
struct Halt {
  bool is_fault;
  const char* text;
};

/// What the kernel says of its own type. One for a key wins over a default, and otherwise the first one counts.
struct TypeDeclaration {
  CoreMix mix;
  bool is_for_key;
};

// Order.

struct Event {
  enum Step : uint8_t { kSet, kWait, kAllocate, kRelease, kFetch };
  Step step;
  Pipe from;
  Pipe to;
  int64_t id = 0;
};

struct Barrier {
  Pipe pipe;
};

struct Meeting {
  enum Step : uint8_t { kSyncAll, kSyncBothKinds, kSet, kWait };
  Step step;
  Pipe pipe;
  int64_t number;  // the flag; or the cores that take part in a `SyncAll`, where 0 means all
  int64_t mode = 0;
};

struct Flush {
  uint64_t address;
  bool is_whole_cache;
};

// Buffers. A pool or a queue is known by a number from 1, which the engine gives it. `TPipe` is pool 0.

struct PoolStep {
  enum Step : uint8_t { kCreate, kDestroy, kReset };
  Step step;
  int32_t pool = 0;
  bool has_barrier = true;  // for `kDestroy`
};

/// Gives the number of the new queue or pool. A `TBuf` is a queue of one buffer.
struct Reserve {
  const void* pipe;  // tells one `TPipe` from another, or is null
  int32_t pool;
  int64_t count;
  int64_t bytes;
  int32_t depth = 0;
  bool is_pool = false;
  int32_t shared_with = 0;  // a pool whose memory the new one takes too
  MemoryKind memory = MemoryKind::kUb;
  bool is_for_each_core = false;  // the vector cores of a block each get their own part of L1
  bool is_placed_later = false;
};

/// Gives the offset of a pool in its memory.
struct PoolStart {
  int32_t pool;
};

/// Says where a buffer of a kernel's own kind of pool lies.
struct Placement {
  int32_t queue;
  int64_t index;
  int64_t offset;
  int64_t bytes;
};

struct LocalBuffer {
  uint64_t address = 0;
  int32_t number = 0;
  uint32_t bytes = 0;
};

struct QueueStep {
  enum Step : uint8_t { kAllocate, kEnqueue, kDequeue, kFree, kFreeEvents, kGet, kCountQueued, kCountIdle, kPopStack };
  Step step;
  int32_t queue;
  Pipe producer;
  Pipe consumer;
  LocalBuffer* buffer;  // given or taken
};

using CommonKinds = KindList<Query, ScalarAccess, Peek, Setting, AtomicMode, Print, Halt, TypeDeclaration, Event,
                             Barrier, Meeting, Flush, PoolStep, Reserve, PoolStart, Placement, QueueStep>;

}  // namespace tilecalc::sim

#endif
