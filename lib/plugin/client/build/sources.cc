#include "lib/plugin/client/build/sources.h"

#include <algorithm>
#include <array>
#include <set>

#include "lib/base/error.h"
#include "lib/base/files/file.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

constexpr auto kOtherFolders = std::to_array<std::string_view>({"op_api", "op_kernel", "op_graph", "tests"});

/// CMake leaves sources of its own, with a `main`, in a build folder.
bool is_skipped(const std::string& folder) {
  return std::ranges::count(kOtherFolders, folder) > 0 || folder == "CMakeFiles" || folder.starts_with('.');
}

bool is_host_source(const fs::path& file) {
  const std::string name = file.filename().string();
  return (name.ends_with(".cpp") || name.ends_with(".cc")) && !name.starts_with("aclnn_") && !name.starts_with('.');
}

std::vector<fs::path> sources_under(const fs::path& folder) {
  std::vector<fs::path> files;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      if (entry->is_directory()) {
        if (is_skipped(entry->path().filename().string())) entry.disable_recursion_pending();
      } else if (is_host_source(entry->path())) {
        files.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    fail("{}: cannot read: {}", printable(error.path1().empty() ? folder.string() : error.path1().string()),
         error.code().message());
  }
  if (files.empty()) {
    fail("{} holds no .cpp or .cc file, apart from aclnn_* and those under {}", printable(folder.string()),
         join(kOtherFolders, ", "));
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

Sources find_sources(const std::vector<std::string>& arguments) {
  Sources sources;
  std::set<fs::path> seen;
  for (const std::string& argument : arguments) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(argument, ignored);
    if (is_folder) sources.folders.emplace_back(argument);
    for (const fs::path& file : is_folder ? sources_under(argument) : std::vector<fs::path>{argument}) {
      InputFile::open_regular(file);
      const std::string extension = extension_of(file);
      if (extension == ".h" || extension == ".hpp") continue;  // as `op_host/*` gives them
      if (extension != ".cpp" && extension != ".cc" && extension != ".cxx") {
        fail("{}: expected a folder, or a source whose name ends in .cpp or .cc", printable(file.string()));
      }
      if (seen.insert(fs::canonical(file, ignored)).second) sources.files.push_back(file);
    }
  }
  if (sources.files.empty()) fail("no source is given: name the operator's op_host folder, or its .cpp files");
  return sources;
}

}  // namespace tilecalc
