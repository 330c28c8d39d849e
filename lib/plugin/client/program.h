#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lib/base/system/threads.h"
#include "lib/model/platform.h"
#include "lib/plugin/abi/program_messages.h"
#include "lib/plugin/client/plugin.h"

namespace tilecalc {

/// A program that has its own `main`, and launches kernels.
struct UserProgram {
  std::string source;
  std::vector<std::string> arguments{};
  bool prints_to_error = false;  // standard output is then left to the caller
  bool is_dry = false;
  Timing timing = Timing::kNone;
};

/// Returns the family that the CMake file beside the source builds for by default, or else Ascend910B.
Soc usual_soc_of(const std::string& source);

/// Builds the program and runs it to its end, and returns its status as `waitpid` gives it. It throws an error if the
/// program does not compile, or needs what the engine lacks.
int run_user_program(const UserProgram& program, const Platform& platform, const PluginOptions& options,
                     const std::function<void(const protocol::ProgramNews&)>& on_news, Threads& threads);

}  // namespace tilecalc
