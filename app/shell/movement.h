#pragma once

#include <string>

#include "app/common/console.h"
#include "lib/model/case.h"

namespace tilecalc::app {

/// The new case's title, and each part of its result that differs from the old one's.
std::string movement_text(const Case& before, const Case& after, const Console& console);

}  // namespace tilecalc::app
