#pragma once

#include <string>
#include <vector>

#include "lib/model/soc.h"
#include "lib/plugin/client/build/paths.h"

namespace tilecalc {

/// A second tiling of an operator, for other chips.
struct Alternative {
  std::string op;
  Path path;  // a folder, or a file beside the folder of the tiling that was kept
  std::vector<Soc> socs;

  Names soc_names() const;
};

/// Returns the chips that a folder above the file is named for, such as `arch35`, or none.
std::vector<Soc> socs_of_source(const Path& file);

/// If sources in several folders each register the tiling of one operator, they reuse names and cannot be linked
/// together. This keeps the sources for `soc`, removes the rest from `files`, and returns what it removed.
std::vector<Alternative> drop_alternatives(Paths& files, Soc soc);

}  // namespace tilecalc
