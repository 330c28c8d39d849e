#pragma once

#include <string>

#include "app/console.h"
#include "lib/explain/explanation.h"

namespace tilecalc::app {

std::string explanation_text(const Case& request, const Result& result, const Explanation& explanation,
                             const Console& console);

}  // namespace tilecalc::app
