#pragma once

#include <string>

#include "app/common/console.h"
#include "lib/analysis/explain/explain.h"

namespace tilecalc::app {

std::string explanation_text(const Case& request, const Result& result, const Explanation& explanation,
                             const Console& console);

}  // namespace tilecalc::app
