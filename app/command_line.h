#pragma once

#include "app/console.h"
#include "app/options.h"

namespace tilecalc::app {

/// Parses the arguments and does the command. Wrong usage throws an `Error`.
ExitCode run_command_line(int argc, const char* const* argv, Console& console);

}  // namespace tilecalc::app
