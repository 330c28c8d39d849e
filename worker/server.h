#pragma once

#include "host_api/include/tilecalc/interface.h"
#include "lib/plugin/wire.h"

namespace tilecalc::worker {

/// Once, before the first is forked.
void prepare_servers();

/// Runs the cases that tilecalc sends, and exits when it hangs up.
[[noreturn]] void serve(const TilecalcPlugin& plugin, wire::Board& board);

}  // namespace tilecalc::worker
