#pragma once

#include <optional>

#include "lib/base/message.h"
#include "lib/model/case.h"

namespace tilecalc::conv2d {

/// Why the case is refused before a route is looked for.
std::optional<Message> fault_in(const Case& request);

}  // namespace tilecalc::conv2d
