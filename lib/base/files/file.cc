#include "lib/base/files/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <ratio>
#include <system_error>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail_to_write(const fs::path& path, std::string_view cause) {
  fail("{}: cannot write: {}", printable(path.string()), cause);
}

bool write_pieces(std::FILE* file, ByteSpans pieces) {
  const auto write = [&](auto piece) {
    return piece.empty() || std::fwrite(piece.data(), 1, piece.size(), file) == piece.size();
  };
  return file != nullptr && std::ranges::all_of(pieces, write) && std::fflush(file) == 0;
}

void replace(const fs::path& path, ByteSpans pieces, std::optional<fs::perms> permissions) {
  const std::string temporary = fmt::format("{}.{}.tmp", path.string(), getpid());
  std::FILE* file = std::fopen(temporary.c_str(), "wb");
  if (std::error_code ignored; permissions) fs::permissions(temporary, *permissions, ignored);
  const bool written =
      write_pieces(file, pieces) && fsync(fileno(file)) == 0 && std::rename(temporary.c_str(), path.c_str()) == 0;
  const std::string cause = last_error();
  if (file != nullptr) std::fclose(file);
  if (written) return;
  std::remove(temporary.c_str());
  fail_to_write(path, cause);
}

/// Only a regular file can be replaced by renaming, and not the one that standard output is redirected to.
bool is_replaceable(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && !fs::equivalent(path, "/dev/stdout", ignored);
}

}  // namespace

InputFile::InputFile(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {
  struct stat status{};
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
  version_ = saturating_add(saturating_multiply(status.st_mtim.tv_sec, std::nano::den), status.st_mtim.tv_nsec);
}

InputFile::InputFile(InputFile&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      name_(std::move(other.name_)),
      size_(other.size_),
      version_(other.version_),
      head_(std::move(other.head_)),
      head_consumed_(other.head_consumed_) {}

InputFile::~InputFile() {
  if (descriptor_ > STDIN_FILENO) close(descriptor_);
}

InputFile InputFile::open(const std::string& path, int flags) {
  if (path.find('\0') != std::string::npos) fail("{}: a file's name cannot hold a NUL", in_quotes(path));
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | flags);
  if (descriptor < 0) {
    const std::string cause = last_error();
    fail("{}: cannot open: {}", printable(path.substr(0, PATH_MAX)), cause);
  }
  return {descriptor, printable(path)};
}

InputFile InputFile::open_stream(const std::string& path) { return open(path, 0); }

InputFile InputFile::open_regular(const std::string& path) {
  InputFile file = open(path, O_NONBLOCK);
  if (!file.size()) fail("{}: not a regular file", file.name());
  return file;
}

InputFile InputFile::standard_input() { return {STDIN_FILENO, "<stdin>"}; }

InputFile InputFile::open_argument(const std::string& argument) {
  return argument == "-" ? standard_input() : open_stream(argument);
}

std::string_view InputFile::head() {
  if (!head_.empty()) return head_;
  head_.resize(64 * kKiB);
  std::span<std::byte> unfilled = std::as_writable_bytes(std::span(head_));
  while (const size_t count = unfilled.empty() ? 0 : read_descriptor(unfilled)) unfilled = unfilled.subspan(count);
  head_.resize(head_.size() - unfilled.size());
  return head_;
}

size_t InputFile::read_some(std::span<std::byte> target) {
  if (head_consumed_ == head_.size()) return read_descriptor(target);
  const size_t count = head_.copy(reinterpret_cast<char*>(target.data()), target.size(), head_consumed_);
  head_consumed_ += count;
  return count;
}

size_t InputFile::read_descriptor(std::span<std::byte> target) {
  const ssize_t count = read(descriptor_, target.data(), target.size());
  if (count < 0) fail("{}: cannot read: {}", name_, last_error());
  return static_cast<size_t>(count);
}

void InputFile::read_exactly(std::span<std::byte> target) {
  while (!target.empty()) {
    const size_t count = read_some(target);
    if (count == 0) fail("{}: the file ends early", name_);
    target = target.subspan(count);
  }
}

void refuse_archive(InputFile& file) {
  if (file.head().starts_with("PK\x03\x04")) {
    fail("{}: this is a workbook or a zip archive; save it as CSV, or unpack it", file.name());
  }
  // A tiling struct could start with these three bytes too, so also check gzip's tenth byte, which is 3 on Unix.
  if (file.head().starts_with("\x1F\x8B\x08") && file.head().find('\x03', 9) == 9) {
    fail("{}: the file is compressed; unpack it with gunzip", file.name());
  }
}

void replace_file(const fs::path& path, ByteSpans pieces) { replace(path, pieces, std::nullopt); }

void replace_text(const fs::path& path, std::string_view text) { replace_file(path, {std::as_bytes(std::span(text))}); }

void write_named_file(const fs::path& path, ByteSpans pieces) {
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (!fs::exists(old)) return replace_file(path, pieces);
  if (is_replaceable(path)) return replace(fs::canonical(path, ignored), pieces, old.permissions());
  std::FILE* file = std::fopen(path.c_str(), "ab");
  const bool written = write_pieces(file, pieces);
  const std::string cause = last_error();
  if (file != nullptr) std::fclose(file);
  if (!written) fail_to_write(path, cause);
}

void append_line(const std::string& path, std::string_view line) {
  std::string text = is_replaceable(path) ? read_bytes(path) : "";
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  text.append(line).push_back('\n');
  write_named_file(path, {std::as_bytes(std::span(text))});
}

void require_writable(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) fail_to_write(path, "it is a folder");
  if (fs::exists(path, ignored)) return;
  if (access((path.parent_path() / ".").c_str(), W_OK) != 0) fail_to_write(path, last_error());
}

std::string read_bytes(const std::string& path) {
  InputFile file = InputFile::open_regular(path);
  std::string bytes(file.size().value_or(0), '\0');
  file.read_exactly(std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

bool is_on_disk(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string extension_of(const std::string& path) { return lower_case(fs::path(path).extension().string()); }

std::string path_from(const std::string& origin, const std::string& path) {
  return (fs::path(origin).parent_path() / path).string();
}

}  // namespace tilecalc
