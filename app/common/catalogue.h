#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "lib/model/operator.h"

// The operators that commands know. Plugins stay loaded until the program ends, so the prompt's commands share them.
namespace tilecalc::app {

/// Good until the next plugin is loaded. The operators themselves stay.
Operators known_operators();

/// Its operators replace built-ins of the same name, and those of an earlier load of the same file.
void load_plugin(const std::string& path, std::chrono::duration<double> timeout);

/// The kinds of crash and timeout that there have been since the last call.
std::vector<Hazard> take_host_failures();

}  // namespace tilecalc::app
