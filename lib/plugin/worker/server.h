#pragma once

#include "lib/plugin/abi/channel.h"

namespace tilecalc::worker {

/// Call this once, before the first server is forked.
void prepare_servers();

/// Runs the cases that tilecalc sends, and exits when it hangs up.
[[noreturn]] void serve(const TilecalcPlugin& plugin, protocol::SharedStatus& shared);

}  // namespace tilecalc::worker
