#include "lib/base/files/input_guard.h"

#include <mutex>
#include <optional>

namespace tilecalc {
namespace {

std::mutex mutex;  // the threads of a sweep read tensor files

std::set<FileId>& inputs() {
  static std::set<FileId> files;
  return files;
}

std::optional<FileId> id_of(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileId(status.st_dev, status.st_ino);
}

}  // namespace

void protect_input(FileId file) {
  const std::scoped_lock lock(mutex);
  inputs().insert(file);
}

void protect_input(const std::filesystem::path& path) {
  if (const auto file = id_of(path)) protect_input(*file);
}

bool is_input(const std::filesystem::path& path) {
  const auto file = id_of(path);
  const std::scoped_lock lock(mutex);
  return file && inputs().contains(*file);
}

InputScope::InputScope() : earlier_(inputs()) {}
InputScope::~InputScope() { inputs() = std::move(earlier_); }

}  // namespace tilecalc
