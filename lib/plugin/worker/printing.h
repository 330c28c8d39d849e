#pragma once

#include <string_view>

namespace tilecalc::worker {

/// Gets a text that was printed, and the descriptor that it was meant for.
using Printer = void (*)(int descriptor, std::string_view text);

/// From now on, all that is printed through `stdout`, `stderr` and the C++ streams goes to `printer`. Watching the
/// descriptors instead would cost a system call for each case.
///
/// Call it before a user's library is loaded. In a package that library brings a C++ runtime of its own, whose streams
/// keep the `stdout` that they first see.
void redirect_printing(Printer printer);

/// Writes the text where it was meant to go. A text that cannot be shown is dropped.
void show(int descriptor, std::string_view text);

}  // namespace tilecalc::worker
