#pragma once

#include <string>
#include <string_view>

#include "app/common/shared_flags.h"

namespace tilecalc::app {

/// Returns the flags that another command needs to know this operator. Each is quoted, and follows a space.
std::string loading_flags_of(const Operator& op);

/// Returns a `tile` command or, if `run` is not null, a `run` command. `cases` holds the arguments that give the case.
/// They are already quoted, and start with a space.
std::string command_for(const Operator& op, std::string_view cases, const RunOptions* run);

/// Returns a command line that tiles this case again or, if `run` is not null, runs it again.
std::string reproducing_command(const Case& request, const RunOptions* run);

/// The same for `explain`.
std::string explaining_command(const Case& request);

/// Like the first `reproducing_command`, but if shorthand cannot express the case, the command reads it from its file
/// again. A case from a stream is spelt out as JSON instead.
std::string reproducing_command(const CaseEntry& entry, const CaseOptions& options, const RunOptions* run);

}  // namespace tilecalc::app
