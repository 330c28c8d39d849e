#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tilecalc {

/// A file that is open for reading. Every error message names the file.
class InputFile {
 public:
  /// Opens any file that can be read from start to end, pipes included.
  static InputFile open_stream(const std::string& path);

  /// Opens a regular file. A pipe or a device is refused without blocking.
  static InputFile open_regular(const std::string& path);

  static InputFile standard_input();

  /// Opens a file named on the command line as a stream. "-" means standard input.
  static InputFile open_argument(const std::string& argument);

  InputFile(InputFile&& other) noexcept;
  InputFile& operator=(InputFile&&) = delete;
  ~InputFile();

  const std::string& name() const { return name_; }      // escaped for use in messages
  std::optional<int64_t> size() const { return size_; }  // only a regular file has one
  int64_t version() const { return version_; }           // the modification time in nanoseconds, as it was on opening

  /// Returns up to the first 64 KiB, to detect the format. Later reads still start at the first byte.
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
  size_t head_consumed_ = 0;  // bytes of `head_` that `read_some` has returned
};

/// Fails if the file starts with the signature of gzip or zip. An Excel workbook is a zip file too.
void refuse_archive(InputFile& file);

/// Reads a whole file, which must be a regular one.
std::string read_bytes(const std::string& path);

bool is_on_disk(const std::string& path);

/// Returns the extension in lower case and with its dot, as in ".npy".
std::string extension_of(const std::string& path);

/// Resolves `path` against the folder of the file `origin`, or against the working directory if `origin` is empty.
std::string path_from(const std::string& origin, const std::string& path);

}  // namespace tilecalc
