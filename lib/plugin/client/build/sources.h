#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lib/model/soc.h"

namespace tilecalc {

struct Sources {
  std::vector<std::filesystem::path> files;  // without duplicates
  std::vector<std::filesystem::path> folders;
};

/// Expands each folder among the `arguments` to its host sources. It throws an error if it finds no source.
Sources find_sources(const std::vector<std::string>& arguments);

/// Returns the operators whose sources ask for the number of cube cores, and either not for that of vector cores or
/// for a mixed kernel's block dim. Of several operators, each is judged by the files that register it.
std::set<std::string> cube_operators_in(const std::vector<std::filesystem::path>& files);

/// A second tiling of an operator, for other chips.
struct Alternative {
  std::string op;
  std::filesystem::path path;  // a folder, or a file beside the folder of the tiling that was kept
  std::vector<Soc> socs;
};

/// If sources in several folders each register the tiling of one operator, they reuse names and cannot be linked
/// together. This keeps the sources for `soc`, removes the rest from `files`, and returns what it removed.
std::vector<Alternative> drop_alternatives(std::vector<std::filesystem::path>& files, std::optional<Soc> soc);

}  // namespace tilecalc
