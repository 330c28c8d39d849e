#include "lib/base/files/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <filesystem>
#include <ratio>
#include <system_error>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/files/input_guard.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

FileId id_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }

bool is_standard_output(const struct stat& file) {
  struct stat output{};
  return fstat(STDOUT_FILENO, &output) == 0 && id_of(output) == id_of(file);
}

}  // namespace

InputFile::InputFile(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {
  struct stat status{};
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
    size_ = status.st_size;
    protect_input(id_of(status));
    // With `>> FILE`, the command would read what it prints, perhaps without end.
    if (status.st_size > 0 && descriptor_ != STDOUT_FILENO && is_standard_output(status)) {
      close(descriptor_);
      fail("{}: standard output is redirected to this file, which is also an input", name_);
    }
  }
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
