#include <algorithm>
#include <map>
#include <set>

#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

namespace fs = std::filesystem;

/// Each pair is a file, and a header of the project that it includes.
using Includes = std::vector<std::pair<std::string, std::string>>;

Includes includes_of_product() {
  Includes includes;
  for (const char* top : {"app", "lib", "ops"}) {
    for (const fs::path& path : fs::recursive_directory_iterator(source_folder() / top)) {
      const std::string text = path.extension() == ".h" || path.extension() == ".cc" ? read_file(path) : "";
      for (std::string_view line : split(text, "\n")) {
        if (!drop_prefix(line, "#include \"")) continue;
        const fs::path header = path.parent_path() / line.substr(0, line.find('"'));  // the compiler looks here first
        const fs::path found = fs::exists(header) ? header : source_folder() / line.substr(0, line.find('"'));
        if (fs::exists(found)) {
          includes.emplace_back(fs::relative(path, source_folder()), fs::relative(found, source_folder()));
        }
      }
    }
  }
  return includes;
}

/// A layer may include only itself and those before it.
size_t layer_of(std::string_view path) {
  const Names layers = split(
      "lib/base/ lib/model/ lib/tiling/ lib/timing/ lib/exec/ lib/sim/ lib/formats/ lib/analysis/ lib/plugin/ ops/ "
      "app/",
      " ");
  const auto found = std::ranges::find_if(layers, [&](std::string_view layer) { return path.starts_with(layer); });
  if (found == layers.end()) FAIL(path << " is in no layer");
  return found - layers.begin();
}

/// Such a file is compiled on the user's machine, where the rest of the project is not at hand.
bool is_installed(std::string_view path) {
  return path.starts_with("lib/plugin/sdk/") || path.starts_with("lib/tiling/cube/") || path == "lib/base/range.h";
}

std::vector<std::string> wrong_among(const Includes& includes) {
  std::map<fs::path, std::set<fs::path>> used_folders;
  for (const auto& [file, header] : includes) {
    used_folders[fs::path(file).parent_path()].insert(fs::path(header).parent_path());
  }
  std::vector<std::string> wrong;
  for (const auto& [file, header] : includes) {
    const fs::path from = fs::path(file).parent_path();
    const fs::path to = fs::path(header).parent_path();
    const bool may_know_plugins = file.starts_with("lib/plugin/") || file.starts_with("app/build/") ||
                                  file.starts_with("app/serve/") || file.starts_with("app/launch/") ||
                                  file == "app/command_line.cc";
    // An operator's own folders are one unit.
    const bool is_mutual = from != to && !file.starts_with("ops/") && used_folders[to].contains(from);
    const bool leaves_sdk = is_installed(file) && !is_installed(header);
    if (layer_of(header) > layer_of(file) || is_mutual || leaves_sdk ||
        (header.starts_with("lib/plugin/") && !may_know_plugins)) {
      wrong.push_back(join(Names{file, header}, " includes "));
    }
  }
  return wrong;
}

TEST_CASE("includes point one way, and only the code that builds or loads plugins knows of them") {
  const Includes includes = includes_of_product();
  CHECK(includes.size() > 500);
  CHECK_THAT(wrong_among(includes), Catch::Matchers::Equals(std::vector<std::string>()));

  CHECK(wrong_among({{"lib/base/files/a.h", "lib/exec/b.h"}}).size() == 1);
  CHECK(wrong_among({{"lib/tiling/cube/a.cc", "lib/base/numbers.h"}}).size() == 1);
  CHECK(wrong_among({{"app/sweep/a.cc", "lib/plugin/client/b.h"}}).size() == 1);
  CHECK(wrong_among(
            {{"lib/formats/logs/a.h", "lib/formats/results/b.h"}, {"lib/formats/results/c.h", "lib/formats/logs/d.h"}})
            .size() == 2);
}

}  // namespace

}  // namespace tilecalc::test
