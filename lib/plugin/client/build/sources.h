#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lib/model/soc.h"

namespace tilecalc {

struct Sources {
  std::vector<std::filesystem::path> files;  // each once
  std::vector<std::filesystem::path> folders;
};

/// `arguments` are files, and folders that stand for their host sources. It fails if there is none.
Sources find_sources(const std::vector<std::string>& arguments);

/// A second tiling of an operator, for other chips.
struct Alternative {
  std::string op;
  std::filesystem::path path;  // a folder, or a file that stands beside the other's folder
  std::vector<Soc> socs;
};

/// Where sources in several folders each register the tiling of one operator, they reuse names and cannot be linked
/// together. This keeps those for `soc`, takes the rest out of `files`, and returns what it took.
std::vector<Alternative> drop_alternatives(std::vector<std::filesystem::path>& files, std::optional<Soc> soc);

}  // namespace tilecalc
