#include "lib/base/files/output_file.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "lib/base/error.h"
#include "lib/base/files/file.h"
#include "lib/base/files/input_guard.h"
#include "lib/base/files/utf16.h"
#include "lib/base/system/temporary.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void fail_to_write(const fs::path& path, std::string_view cause) {
  fail("{}: cannot write: {}", printable(path.string()), cause);
}

/// Takes the cause from `errno`.
void require(bool has_succeeded, const fs::path& path) {
  if (!has_succeeded) fail_to_write(path, std::generic_category().message(errno));
}

bool write_pieces(const File& file, ByteSpans pieces) {
  const auto write = [&](auto piece) {
    return piece.empty() || std::fwrite(piece.data(), 1, piece.size(), file.get()) == piece.size();
  };
  return file && std::ranges::all_of(pieces, write) && std::fflush(file.get()) == 0;
}

/// Writes a temporary file and renames it to `path`. If there is an `old` file and the new one cannot be given its
/// owner and permissions, this returns false and changes nothing.
bool replace_by_renaming(const fs::path& path, ByteSpans pieces, const struct stat* old) {
  const TemporaryPath temporary(fmt::format("{}.{}.tmp", path.string(), getpid()));
  const File file(std::fopen(temporary.path().c_str(), "wb"));
  if (old != nullptr && (!file || fchown(fileno(file.get()), old->st_uid, old->st_gid) != 0 ||
                         fchmod(fileno(file.get()), old->st_mode) != 0)) {
    return false;
  }
  require(write_pieces(file, pieces) && fsync(fileno(file.get())) == 0, path);
  require(std::rename(temporary.path().c_str(), path.c_str()) == 0, path);
  return true;
}

bool overwrite(const fs::path& path, ByteSpans pieces) {
  const File file(std::fopen(path.c_str(), "r+b"));
  return write_pieces(file, pieces) && ftruncate(fileno(file.get()), ftello(file.get())) == 0 &&
         fsync(fileno(file.get())) == 0;
}

/// After a failure this writes the old bytes back, which takes no new space.
void overwrite_in_place(const fs::path& path, ByteSpans pieces) {
  const std::string old = read_bytes(path);
  const DeferredSignals deferred;
  if (overwrite(path, pieces)) return;
  const std::string cause = std::generic_category().message(errno);
  overwrite(path, {std::as_bytes(std::span(old))});
  fail_to_write(path, cause);
}

/// Only a regular file can be replaced, and not the one that standard output is redirected to.
bool is_replaceable(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && !fs::equivalent(path, "/dev/stdout", ignored);
}

// The system lets root write any file, but a file without a write permission is meant to stay as it is.
void require_permission(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return require(access((path.parent_path() / ".").c_str(), W_OK) == 0, path);
  if (S_ISDIR(status.st_mode)) fail_to_write(path, "it is a folder");
  if (!S_ISREG(status.st_mode)) return;
  if ((status.st_mode & static_cast<mode_t>(S_IWUSR | S_IWGRP | S_IWOTH)) == 0) fail_to_write(path, "it is read-only");
  require(access(path.c_str(), W_OK) == 0, path);
}

void write_permitted(const fs::path& path, ByteSpans pieces) {
  struct stat old{};
  if (stat(path.c_str(), &old) != 0) {
    replace_by_renaming(path, pieces, nullptr);
  } else if (is_replaceable(path)) {
    // Renaming would part the file from its other names, and from its access control list.
    const bool must_stay = old.st_nlink > 1 || getxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) > 0;
    std::error_code ignored;
    if (must_stay || !replace_by_renaming(fs::canonical(path, ignored), pieces, &old)) {
      overwrite_in_place(path, pieces);
    }
  } else {
    const File file(std::fopen(path.c_str(), "ab"));
    require(write_pieces(file, pieces), path);
  }
}

}  // namespace

void require_writable(const fs::path& path) {
  if (is_input(path)) fail_to_write(path, "this command reads that file, so give another name");
  require_permission(path);
}

void write_file(const fs::path& path, ByteSpans pieces) {
  require_writable(path);
  write_permitted(path, pieces);
}

void write_text(const fs::path& path, std::string_view text) { write_file(path, {std::as_bytes(std::span(text))}); }

void rewrite_text(const fs::path& path, std::string_view text) {
  require_permission(path);
  write_permitted(path, {std::as_bytes(std::span(text))});
}

void append_line(const std::string& path, std::string_view line) {
  require_writable(path);
  std::string text = is_replaceable(path) ? read_bytes(path) : "";
  if (starts_as_utf16(text)) fail("{}: cannot add to a file in UTF-16; save it as UTF-8", printable(path));
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  rewrite_text(path, text.append(line) + '\n');
}

}  // namespace tilecalc
