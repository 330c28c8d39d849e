#pragma once

#include <string>
#include <string_view>

#include "lib/base/system/process.h"
#include "lib/plugin/client/build/paths.h"

namespace tilecalc {

std::string fingerprint(std::string_view bytes);

/// Returns a text that changes whenever the file is written.
std::string version_of(const Path& file);

/// Returns the user's cache folder, or if there is none, a folder that lasts as long as this process.
const Path& cache_folder();

/// A folder of the cache, which only one thread of one process holds at a time. So the shards of a suite compile a
/// source once between them.
class CacheEntry {
 public:
  /// `kind` names a group of entries, and `key` is all that the entry's contents depend on, apart from files.
  CacheEntry(std::string_view kind, std::string_view key);

  Path operator/(std::string_view name) const { return folder_ / name; }

 private:
  Path folder_;
  Descriptor lock_;
};

/// Removes the entries that have not been used for two weeks. It looks at most once a day.
void prune_cache();

}  // namespace tilecalc
