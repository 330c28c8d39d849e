#pragma once

#include <string>
#include <vector>

#include "lib/base/json/value.h"
#include "lib/plugin/client/build/alternatives.h"

namespace tilecalc {

/// Generates the source of the only things in the runtime that differ from plugin to plugin. It must be linked after
/// the operator's own `files`, because operators that register later are not the plugin's.
std::string facts_source(const std::vector<Alternative>& alternatives, const Paths& files,
                         const json::Value& kernel = {});

}  // namespace tilecalc
