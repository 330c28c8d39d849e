#pragma once

#include <chrono>

#include "app/common/command.h"

namespace tilecalc::app {

/// Declares `--with`, `-I`, `-D` and `--kernel`.
void add_source_flags(Flags& flags, SourceOptions& options);

/// Declares `--no-auto-sync` and `--timeout`.
void add_kernel_flags(Flags& flags, bool& has_auto_sync, std::chrono::duration<double>& timeout);

/// Sends all that a build says to standard error.
BuildListener build_listener(Console& console);

}  // namespace tilecalc::app
