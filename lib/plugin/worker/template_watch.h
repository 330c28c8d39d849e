#pragma once

#include "lib/plugin/abi/messages.h"
#include "lib/plugin/worker/debug_info.h"

// The registries that try an operator's tiling templates are the repository's own code, and report nothing. But a
// template's steps are virtual functions, so a wrapper in its virtual table sees each call. A template is any class
// with a virtual `bool IsCapable()`. Its other steps are its virtual functions that take nothing and return a
// `graphStatus`.
namespace tilecalc::worker {

using PostReply = void (*)(const protocol::Reply&);

/// From now on, reports each step that this thread takes. The first call puts the wrappers in place.
void watch_templates(const DebugInfo& debug_info, PostReply post);

void stop_watching_templates();

}  // namespace tilecalc::worker
