#pragma once

#include <string>

#include "lib/plugin/client/build/paths.h"

namespace tilecalc {

/// CANN generates `kernel_tiling/kernel_tiling.h` when it is built, so no checkout has it. It holds a plain struct for
/// each tiling-data class of the library calls. This returns such a header, from the headers that declare the classes.
std::string twins_header(const Paths& headers);

}  // namespace tilecalc
