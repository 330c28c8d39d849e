#pragma once

#include <string>

#include "lib/analysis/explain/explain.h"

namespace tilecalc::app {

/// The content of one case's section of the page. It needs no script.
std::string explanation_html(const Case& request, const Result& result, const Explanation& explanation);

}  // namespace tilecalc::app
