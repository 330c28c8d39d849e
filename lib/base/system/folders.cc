#include "lib/base/system/folders.h"

#include <cstdlib>
#include <string>

#include "lib/base/error.h"
#include "lib/base/system/process.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

fs::path new_folder_in(const fs::path& parent) {
  std::string name = (fs::absolute(parent) / "tilecalc.XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) fail_system_call(fmt::format("make a folder in {}", printable(parent.string())));
  return name;
}

}  // namespace

fs::path installed_path(std::string_view below_prefix) {
  std::error_code ignored;
  const fs::path folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  // The program lies in the build folder, in bin, or for a package in libexec/tilecalc/LEVEL.
  for (const fs::path& prefix : {folder, folder.parent_path(), folder.parent_path().parent_path().parent_path()}) {
    if (fs::exists(prefix / below_prefix, ignored)) return prefix / below_prefix;
  }
  fail("{} is missing; plugins need all that `cmake --install` gives, and not the program alone",
       printable((folder.parent_path() / below_prefix).string()));
}

ScratchFolder::ScratchFolder() : ScratchFolder(environment("TMPDIR").empty() ? "/tmp" : environment("TMPDIR")) {}

ScratchFolder::ScratchFolder(const fs::path& parent) : TemporaryPath(new_folder_in(parent)) {}

}  // namespace tilecalc
