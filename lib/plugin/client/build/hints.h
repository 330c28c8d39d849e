#pragma once

#include <string>
#include <vector>

#include "lib/plugin/client/build/objects.h"

namespace tilecalc {

/// Suggests what a user can do about a source that does not compile, or about the linker's messages.
std::vector<std::string> hints_for(const Object& failed, Trees& trees);

}  // namespace tilecalc
