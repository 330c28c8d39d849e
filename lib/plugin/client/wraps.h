#pragma once

#include "lib/model/case.h"
#include "lib/model/plan.h"

namespace tilecalc::plugin {

/// Warns of the first field of a user's tiling struct, and of a workspace size, that has passed below zero or has
/// overflowed. Only the kernel knows what a field means, so this goes by its type, its name and its value. It keeps
/// quiet about whatever looks like a sentinel, a mask, or a copy of a negative number in the case.
void warn_of_wraps(const Case& request, const Plan& plan, Warnings& warnings);

}  // namespace tilecalc::plugin
