#pragma once

#include <filesystem>
#include <string_view>

#include "lib/base/system/temporary.h"

namespace tilecalc {

/// Finds a file or folder that ships with tilecalc, by its path below the install prefix or the build folder.
std::filesystem::path installed_path(std::string_view below_prefix);

/// A new temporary folder.
class ScratchFolder : public TemporaryPath {
 public:
  ScratchFolder();  // in $TMPDIR, or else in /tmp
  explicit ScratchFolder(const std::filesystem::path& parent);
};

}  // namespace tilecalc
