#pragma once

#include "lib/plugin/abi/channel.h"
#include "lib/plugin/worker/debug_info.h"

namespace tilecalc::worker {

/// Runs the cases that tilecalc sends, and exits when tilecalc hangs up.
[[noreturn]] void serve(const TilecalcPlugin& plugin, const DebugInfo& debug_info, protocol::SharedStatus& shared);

}  // namespace tilecalc::worker
