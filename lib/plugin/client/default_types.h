#pragma once

#include "lib/plugin/client/binding.h"

namespace tilecalc::plugin {

/// Gives the inputs that have no type the ones that the definition allows beside the stated types. It leaves the case
/// as it is if the usual defaults of shorthand fit, or if nothing does.
void choose_default_types(Case& request, const Slots& slots);

}  // namespace tilecalc::plugin
