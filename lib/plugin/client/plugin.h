#pragma once

#include <chrono>
#include <string>

#include "lib/model/catalogue.h"

namespace tilecalc {

inline constexpr std::chrono::duration<double> kDefaultTimeout = std::chrono::seconds(10);

/// Starts a worker on a file that `tilecalc build` made, and adds the operators that have a tiling function. Each takes
/// the place of a built-in of the same name, or of its own earlier load. `timeout` bounds each call into the plugin.
/// After an error, `operators` is as it was.
void load_plugin(const std::string& path, std::chrono::duration<double> timeout, Catalogue& operators);

/// Loads a plugin into a new catalogue, for `build` to try it. Its errors do not name the file.
Catalogue operators_of_plugin(const std::string& path);

}  // namespace tilecalc
