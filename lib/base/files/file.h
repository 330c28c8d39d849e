#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tilecalc {

/// A file open for reading. Every error names it.
class InputFile {
 public:
  /// Any file that can be read from start to end, pipes included.
  static InputFile open_stream(const std::string& path);

  /// A file that has a size. It refuses a pipe or a device without waiting on it.
  static InputFile open_regular(const std::string& path);

  static InputFile standard_input();

  /// A stream, or standard input for "-".
  static InputFile open_argument(const std::string& argument);

  InputFile(InputFile&& other) noexcept;
  InputFile& operator=(InputFile&&) = delete;
  ~InputFile();

  /// Fit for a message.
  const std::string& name() const { return name_; }

  /// Only a regular file has one.
  std::optional<int64_t> size() const { return size_; }

  /// When it was last written, as that was on opening, in nanoseconds.
  int64_t version() const { return version_; }

  /// The first 64 KiB, or all if there is less, to tell a format by. Reading still starts at the first byte.
  std::string_view head();

  /// Waits for at least one byte, and returns 0 at the end.
  size_t read_some(std::span<std::byte> target);
  void read_exactly(std::span<std::byte> target);

 private:
  InputFile(int descriptor, std::string name);
  static InputFile open(const std::string& path, int flags);
  size_t read_descriptor(std::span<std::byte> target);

  int descriptor_;
  std::string name_;
  std::optional<int64_t> size_;
  int64_t version_ = 0;
  std::string head_;
  size_t head_given_ = 0;
};

/// Fails if the file starts as gzip or zip does, which a workbook does too.
void refuse_archive(InputFile& file);

using ByteSpans = std::initializer_list<std::span<const std::byte>>;

/// Writes `pieces` beside `path` and then renames them over it, so that a failure leaves the old file whole.
void replace_file(const std::filesystem::path& path, ByteSpans pieces);
void replace_text(const std::filesystem::path& path, std::string_view text);

/// The same for a file that the user named: a link is followed, the permissions stay, and a pipe, a device or
/// /dev/stdout is written as it is.
void write_named_file(const std::filesystem::path& path, ByteSpans pieces);

/// Fails as `write_named_file` would if the folder is missing or closed.
void require_writable(const std::filesystem::path& path);

/// Adds a line to a text file, or to a new one, by way of `write_named_file`.
void append_line(const std::string& path, std::string_view line);

/// Of a regular file.
std::string read_bytes(const std::string& path);

bool is_on_disk(const std::string& path);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

/// `path` as seen from the file `origin` that mentions it. An empty origin is the working directory.
std::string path_from(const std::string& origin, const std::string& path);

}  // namespace tilecalc
