#pragma once

#include <functional>

#include "lib/sim/core.h"

namespace tilecalc::sim {

class Stacks;

/// Returns the core whose fiber is running, or null.
Core* running_core();

/// Calls `body` for each block of the launch, in a fiber. A block runs until it ends or waits, so the order is always
/// the same. No more blocks are under way than there are cores.
void run_blocks(Run& run, Stacks& stacks, const std::function<void(Core&)>& body);

/// It throws an error if the platform has no room for even one.
int64_t blocks_at_once(const Run& run);

}  // namespace tilecalc::sim
