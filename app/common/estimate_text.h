#pragma once

#include <string>

#include "app/common/text_layout.h"
#include "lib/model/estimate.h"

namespace tilecalc::app {

/// Returns text such as "12.5 us" or "1.2 s".
std::string time_text(double microseconds);

/// Returns a sentence that says what no device timing covers, or nothing if the estimate is checked.
std::string unchecked_text(const Estimate& estimate);

Facts estimate_facts(const Estimate& estimate);

}  // namespace tilecalc::app
