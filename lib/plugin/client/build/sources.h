#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tilecalc {

struct Sources {
  std::vector<std::filesystem::path> files;  // each once
  std::vector<std::filesystem::path> folders;
};

/// `arguments` are files, and folders that stand for their host sources. It fails if there is none.
Sources find_sources(const std::vector<std::string>& arguments);

}  // namespace tilecalc
