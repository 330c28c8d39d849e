#pragma once

#include "lib/model/source_options.h"
#include "lib/plugin/client/build/device.h"

namespace tilecalc {

/// Builds a program that has its own `main` and launches kernels, in the cache. It throws a `BuildFailure`.
DeviceLibraries build_launchable(const Path& source, sim::Architecture architecture, const SourceOptions& options,
                                 const BuildListener& listener, Threads& threads);

}  // namespace tilecalc
