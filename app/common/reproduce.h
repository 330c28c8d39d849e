#pragma once

#include <string>

#include "app/common/shared_flags.h"

namespace tilecalc::app {

/// The flags that make a command know this operator, if it needs any. Each is quoted, and follows a space.
std::string loading_flags_of(const Operator& op);

/// A shell command that shows this case's result again; with `run`, its execution.
std::string reproducing_command(const Case& request, const RunOptions* run);

/// The same, but a case that shorthand cannot express is read from its file again.
std::string reproducing_command(const CaseEntry& entry, const CaseOptions& options, const RunOptions* run);

}  // namespace tilecalc::app
