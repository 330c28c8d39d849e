#pragma once

#include <optional>

#include "app/check/options.h"
#include "app/common/console.h"
#include "app/common/options.h"
#include "app/completion/options.h"
#include "app/decode/options.h"
#include "app/sweep/options.h"
#include "lib/formats/import/source.h"
#include "lib/plugin/client/build/build.h"

// Each is in the file or the folder of its name.
namespace tilecalc::app {

ExitCode tile_command(const CaseOptions& options, Console& console);
ExitCode run_command(const CaseOptions& options, const RunOptions& run_options, const SaveOptions& save,
                     Console& console);

/// `html_path` is empty if there is to be no page.
ExitCode explain_command(const CaseOptions& options, const std::string& html_path, Console& console);

/// With `run_options`, each executes the cases too.
ExitCode sweep_command(const CaseOptions& options, const SweepOptions& sweep,
                       const std::optional<RunOptions>& run_options, Console& console);
ExitCode check_command(const CaseOptions& options, const CheckOptions& check,
                       const std::optional<RunOptions>& run_options, Console& console);

/// Without a `source`, each file tells its own.
ExitCode import_command(const CaseOptions& options, std::optional<ImportSource> source, Console& console);
ExitCode decode_command(const CaseOptions& options, const DecodeOptions& decode, Console& console);

ExitCode build_command(const CaseOptions& options, const BuildOptions& build, Console& console);
ExitCode shell_command(const CaseOptions& options, Console& console);
ExitCode ops_command(const ListOptions& options, Console& console);
ExitCode platforms_command(const ListOptions& options, Console& console);
ExitCode completion_command(const CompletionOptions& options, Console& console);

}  // namespace tilecalc::app
