#pragma once

#include "app/common/command.h"

namespace tilecalc::app {

/// Declares `--with`, `-I` and `-D`. The trees of `$TILECALC_WITH` come after those of the flag.
void add_source_flags(Flags& flags, SourceOptions& options);

/// Sends all that a build says to standard error.
BuildListener build_listener(Console& console);

}  // namespace tilecalc::app
