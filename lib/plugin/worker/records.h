#pragma once

#include <algorithm>

#include "lib/plugin/abi/channel.h"

namespace tilecalc::worker {

/// Puts a record on the board, whole or not at all.
inline void post(wire::SharedStatus& shared, const wire::Writer& record) {
  const size_t used = shared.words_used;
  if (used > shared.words.size() || record.words().size() > shared.words.size() - used) return;
  std::ranges::copy(record.words(), shared.words.begin() + used);
  shared.words_used.store(used + record.words().size(), std::memory_order_release);
}

/// Tells tilecalc to read the board.
inline void answer(wire::SharedStatus& shared) {
  shared.step = wire::Step::kIdle;
  wire::send_parcel(wire::kSocketDescriptor, {});
}

}  // namespace tilecalc::worker
