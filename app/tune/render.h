#pragma once

#include "app/common/console.h"
#include "lib/analysis/tune/tune.h"

namespace tilecalc::app {

std::string tuning_text(const Tuner& tuner, const Console& console);
json::Value ranked_json(const RankedTiling& ranked);

}  // namespace tilecalc::app
