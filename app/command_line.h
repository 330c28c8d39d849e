#pragma once

#include "app/common/console.h"
#include "app/common/options.h"

namespace tilecalc::app {

/// Parses the arguments and does the command. Wrong usage throws an `Error`.
ExitCode run_command_line(int argc, const char* const* argv, Console& console);

}  // namespace tilecalc::app
