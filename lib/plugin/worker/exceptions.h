#pragma once

#include <string>

namespace tilecalc::worker {

/// From now on, an exception that escapes from the library is described to `report`, and then aborts the process. The
/// stack is left as it was, for a backtrace.
void watch_for_exceptions(void* library, void (*report)(const std::string& description));

}  // namespace tilecalc::worker
