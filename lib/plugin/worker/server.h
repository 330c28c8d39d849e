#pragma once

#include "lib/plugin/abi/channel.h"

namespace tilecalc::worker {

/// Runs the cases that tilecalc sends, and exits when tilecalc hangs up.
[[noreturn]] void serve(const TilecalcPlugin& plugin, protocol::SharedStatus& shared);

}  // namespace tilecalc::worker
