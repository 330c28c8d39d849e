#pragma once

#include <string_view>
#include <vector>

#include "lib/model/operator.h"
#include "lib/plugin/client/build/compiler.h"

namespace tilecalc {

/// Goes into the generated source of a plugin that counts its lines. gcov's own function is hidden from the worker.
inline constexpr std::string_view kWriteCountsSource = R"(
extern "C" void __gcov_dump();
extern "C" __attribute__((visibility("default"))) void tilecalc_write_counts() { __gcov_dump(); }
)";

/// The lines that one loaded plugin has run. Its counts have a folder of their own, so that neither an earlier command
/// nor another shard adds to them.
class LineCounts {
 public:
  /// The objects were compiled with `--coverage`, from sources below `sources`. This throws if there is no gcov.
  LineCounts(Paths objects, const Path& sources);

  /// Where the plugin's processes must write.
  const Path& folder() const { return folder_; }

  /// Runs gcov on what they have written, and returns the operator's own files of tiling code.
  std::vector<FileCoverage> read() const;

 private:
  Path beside_counts(const Path& object, const char* extension) const;

  Arguments gcov_;
  Paths objects_;
  Path own_folder_;
  Path folder_;
};

}  // namespace tilecalc
