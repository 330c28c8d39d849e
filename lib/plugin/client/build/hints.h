#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tilecalc {

/// Suggests what a user can do about these messages of the compiler or the linker. `source` was being built.
std::vector<std::string> hints_for(std::string_view messages, const std::filesystem::path& source);

}  // namespace tilecalc
