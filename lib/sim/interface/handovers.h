#ifndef TILECALC_KERNEL_INTERFACE_HANDOVERS_H_
#define TILECALC_KERNEL_INTERFACE_HANDOVERS_H_

// Order that passes through a word of global memory, or through one of the 950's mutexes.

#include "operands.h"

namespace tilecalc::sim {

/// `IBSet` and `IBWait`, and the turns that the blocks take in their order.
struct Handover {
  enum Step : uint8_t { kSet, kWait, kPrepareTurns, kAwaitTurn, kPassTurn };
  Step step;
  Operand flags;
  Operand room;  // in UB
};

/// A scalar access to global memory that passes the cache by. It gives the bytes that were there before.
struct UncachedAccess {
  enum Step : uint8_t { kLoad, kStore, kAdd, kMax, kMin, kExchange, kExchangeIfEqual };
  const char* name;
  Step step;
  Operand place;
  Scalar value{};
  Scalar expected{};
};

struct Locking {
  enum Step : uint8_t { kLock, kUnlock, kAllocate, kRelease };
  Step step;
  Pipe pipe;
  int64_t id;
};

using HandoverKinds = KindList<Handover, UncachedAccess, Locking>;

}  // namespace tilecalc::sim

#endif
