#pragma once

#include <optional>

#include "app/console.h"
#include "app/options.h"

// Each is in the file of its name.
namespace tilecalc::app {

ExitCode tile_command(const CaseOptions& options, Console& console);
ExitCode run_command(const CaseOptions& options, const RunOptions& run_options, const SaveOptions& save,
                     Console& console);

/// With `run_options` it executes the cases too.
ExitCode check_command(const CaseOptions& options, const std::optional<RunOptions>& run_options, Console& console);

ExitCode ops_command(const ListOptions& options, Console& console);
ExitCode platforms_command(const ListOptions& options, Console& console);

}  // namespace tilecalc::app
