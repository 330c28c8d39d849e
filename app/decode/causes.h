#pragma once

#include "app/common/text_layout.h"
#include "lib/formats/logs/fault.h"

namespace tilecalc::app {

/// Says why a launch failed or did not happen, as far as the log does.
Facts cause_facts(const Fault& fault);

}  // namespace tilecalc::app
