#pragma once

#include <filesystem>
#include <string_view>

namespace tilecalc {

/// Finds a file or folder that ships with tilecalc, by its path below the install prefix or the build folder.
std::filesystem::path installed_path(std::string_view below_prefix);

/// A new temporary folder. The destructor removes it with all its contents.
class ScratchFolder {
 public:
  ScratchFolder();  // in $TMPDIR, or else in /tmp
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace tilecalc
