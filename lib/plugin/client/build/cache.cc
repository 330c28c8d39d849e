#include "lib/plugin/client/build/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>

#include "lib/base/files/output_file.h"
#include "lib/base/format.h"
#include "lib/base/system/folders.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

Path entries_folder() { return cache_folder() / "built"; }

Path choose_cache_folder() {
  Path folder = environment("XDG_CACHE_HOME");
  if (!folder.is_absolute()) folder = Path(environment("HOME")) / ".cache";
  folder /= "tilecalc";
  std::error_code ignored;
  if (folder.is_absolute()) fs::create_directories(folder, ignored);
  if (folder.is_absolute() && access(folder.c_str(), W_OK) == 0) return full_path(folder);
  static const ScratchFolder temporary;
  return full_path(temporary.path());
}

Descriptor locked(const Path& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  const std::string action = fmt::format("write in the cache, {}", shown(folder));
  Descriptor lock(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), action);
  while (flock(lock.number(), LOCK_EX) != 0 && errno == EINTR) {
  }
  fs::last_write_time(folder, fs::file_time_type::clock::now(), ignored);
  return lock;
}

}  // namespace

std::string fingerprint(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>()(bytes)); }

std::string version_of(const Path& file) {
  std::error_code ignored;
  return fmt::format("{} {}", fs::file_size(file, ignored),
                     fs::last_write_time(file, ignored).time_since_epoch().count());
}

const Path& cache_folder() {
  static const Path folder = choose_cache_folder();
  return folder;
}

CacheEntry::CacheEntry(std::string_view kind, std::string_view key)
    : folder_(entries_folder() / fmt::format("{}-{}", kind, fingerprint(key))), lock_(locked(folder_)) {}

void prune_cache() {
  std::error_code ignored;
  const auto is_older = [&](const Path& path, std::chrono::days age) {
    return fs::last_write_time(path, ignored) < fs::file_time_type::clock::now() - age;
  };
  const Path stamp = entries_folder() / "pruned";
  if (!is_folder(entries_folder()) || !is_older(stamp, std::chrono::days(1))) return;
  write_text(stamp, "");
  for (const fs::directory_entry& entry : fs::directory_iterator(entries_folder(), ignored)) {
    if (is_older(entry.path(), std::chrono::weeks(2))) fs::remove_all(entry.path(), ignored);
  }
}

}  // namespace tilecalc
