#include "lib/plugin/client/build/source_watch.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <optional>

#include "lib/plugin/client/build/cache.h"

namespace tilecalc {
namespace {

/// It is all zeros for a file that is absent.
using Stamp = std::array<int64_t, 3>;

Stamp stamp_of(const std::string& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) return {};
  return {static_cast<int64_t>(facts.st_ino), facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};
}

std::mutex stamps_mutex;
std::optional<std::map<std::string, Stamp>> stamps;

}  // namespace

void watch_source(const Path& file) {
  const std::scoped_lock lock(stamps_mutex);
  if (!stamps) return;
  const Path whole = full_path(file);
  if (lies_in(whole, cache_folder()) || !stamps->try_emplace(whole, stamp_of(whole)).second) return;
  if (is_file(whole)) stamps->try_emplace(whole.parent_path(), stamp_of(whole.parent_path()));
}

bool have_sources_changed() {
  const std::scoped_lock lock(stamps_mutex);
  const auto is_same = [](const auto& watched) { return stamp_of(watched.first) == watched.second; };
  if (stamps && std::ranges::all_of(*stamps, is_same)) return false;
  stamps.emplace();
  return true;
}

}  // namespace tilecalc
