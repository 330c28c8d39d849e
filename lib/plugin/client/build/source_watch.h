#pragma once

#include "lib/plugin/client/build/paths.h"

// Tells a process that lives long whether anything that it has built from has changed. That is far quicker than
// building again from the cache.
namespace tilecalc {

/// Call this before a file is read, or found to be absent. It does nothing until `have_sources_changed` is first
/// called.
void watch_source(const Path& file);

/// A change includes a new file beside one that was read. After a change, all files are forgotten.
bool have_sources_changed();

}  // namespace tilecalc
