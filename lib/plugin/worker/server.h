#pragma once

#include "lib/plugin/abi/channel.h"
#include "lib/plugin/worker/debug_info.h"

namespace tilecalc::worker {

/// What a loaded plugin exports.
struct Exports {
  void* library = nullptr;
  const TilecalcPlugin* plugin = nullptr;
  TilecalcWriteCounts* write_counts = nullptr;  // null unless it counts its lines
};

/// Shows the text on standard error, and keeps its end as the possible reason for a rejection.
void print_for_plugin(int descriptor, std::string_view text);

/// Runs the cases that tilecalc sends, and exits when tilecalc hangs up.
[[noreturn]] void serve(const Exports& exports, const DebugInfo& debug_info, protocol::SharedStatus& shared);

}  // namespace tilecalc::worker
