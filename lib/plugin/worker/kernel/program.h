#pragma once

#include <array>

namespace tilecalc::worker {

/// Runs the `main` of a program whose libraries these are, and ends the process as the program would.
[[noreturn]] void run_program(std::array<const char*, 2> libraries);

}  // namespace tilecalc::worker
