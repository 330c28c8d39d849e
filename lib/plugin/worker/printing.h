#pragma once

#include <string_view>

namespace tilecalc::worker {

/// From now on, all that is printed through `stdout`, `stderr` and the C++ streams goes to standard error and then to
/// `listener`, one thread at a time. Watching the descriptors instead would cost a system call for each case.
void listen_to_printing(void (*listener)(std::string_view text));

}  // namespace tilecalc::worker
