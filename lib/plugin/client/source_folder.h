#pragma once

#include <string>

#include "lib/plugin/client/plugin.h"

namespace tilecalc::plugin {

/// Adds the operators of one operator's folder, or of a whole repository. None is built until it is named.
void add_source_folder(const std::string& folder, const PluginOptions& options, Catalogue& operators);

}  // namespace tilecalc::plugin
