#pragma once

#include <filesystem>
#include <string_view>

namespace tilecalc {

/// A file or folder that comes with the program, by its path below the prefix. The build folder counts as a prefix.
std::filesystem::path installed_path(std::string_view below_prefix);

/// A new folder, which is removed with all that it holds.
class ScratchFolder {
 public:
  /// Among the system's temporary files.
  ScratchFolder();
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace tilecalc
