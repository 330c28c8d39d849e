#pragma once

#include <string>

#include "app/common/options.h"

namespace tilecalc::app {

/// What a command needs to know this operator, with a space before each word; nothing for a built-in.
std::string plugin_flags(const Operator& op);

/// A shell command that shows this case's result again; with `run`, its execution.
std::string reproducing_command(const Case& request, const RunOptions* run);

/// The same, but a case that words cannot hold is read from its file again.
std::string reproducing_command(const CaseEntry& entry, const CaseOptions& options, const RunOptions* run);

}  // namespace tilecalc::app
