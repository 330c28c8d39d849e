#pragma once

#include "lib/plugin/abi/messages.h"
#include "lib/sim/launch.h"

// What passes between tilecalc and the worker in which a program with its own `main` runs. tilecalc sends one
// `ProgramStart`, and the worker sends `ProgramNews` until it ends with the program's status.
namespace tilecalc::protocol {

/// The argument, after the libraries, that makes the kernel's worker run a program.
inline constexpr std::string_view kRunProgram = "program";

/// The worker inherits the program's standard output under this number.
inline constexpr int kOutputDescriptor = 4;

struct ProgramStart {
  sim::Launch chip;  // what all the launches share
  Platform platform;
  std::vector<std::string> arguments;
  TILECALC_MESSAGE(chip, platform, arguments)
};

/// The outcome of a launch, or without a kernel's name, what was found outside any.
struct ProgramNews {
  std::string kernel{};
  int64_t block_dim = 0;
  sim::Outcome outcome{};
  TILECALC_MESSAGE(kernel, block_dim, outcome)
};

}  // namespace tilecalc::protocol
