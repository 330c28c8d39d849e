#pragma once

#include "lib/plugin/abi/channel.h"
#include "lib/plugin/abi/interface.h"

namespace tilecalc::worker {

/// Once, before the first is forked.
void prepare_servers();

/// Runs the cases that tilecalc sends, and exits when it hangs up.
[[noreturn]] void serve(const TilecalcPlugin& plugin, wire::SharedStatus& shared);

}  // namespace tilecalc::worker
