#pragma once

#include <filesystem>
#include <vector>

#include "lib/base/system/threads.h"
#include "lib/model/source_options.h"

namespace tilecalc {

struct ProgramSources {
  std::filesystem::path source;                // the user's. Its repository is searched for what it needs
  std::filesystem::path stand_ins;             // a folder of headers, which win over all others
  std::vector<std::filesystem::path> support;  // tilecalc's sources for those headers, with `main`
};

/// Builds a program against the host API, in the cache, and returns its path.
std::filesystem::path build_program(const ProgramSources& sources, const SourceOptions& options,
                                    const BuildListener& listener, Threads& threads);

}  // namespace tilecalc
