#pragma once

#include <algorithm>

#include "lib/plugin/wire.h"

namespace tilecalc::worker {

/// Puts a record on the board, whole or not at all.
inline void post(wire::Board& board, const wire::Writer& record) {
  const size_t used = board.words_used;
  if (used > board.words.size() || record.words().size() > board.words.size() - used) return;
  std::ranges::copy(record.words(), board.words.begin() + used);
  board.words_used.store(used + record.words().size(), std::memory_order_release);
}

/// Tells tilecalc to read the board.
inline void answer(wire::Board& board) {
  board.step = wire::Step::kIdle;
  wire::send_parcel(wire::kSocketDescriptor, {});
}

}  // namespace tilecalc::worker
