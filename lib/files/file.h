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

  InputFile(InputFile&& other) noexcept;
  InputFile& operator=(InputFile&&) = delete;
  ~InputFile();

  /// Fit for a message.
  const std::string& name() const { return name_; }

  /// Only a regular file has one.
  std::optional<int64_t> size() const { return size_; }

  /// Waits for at least one byte, and returns 0 at the end.
  size_t read_some(std::span<std::byte> target);
  void read_exactly(std::span<std::byte> target);

 private:
  InputFile(int descriptor, std::string name);
  static InputFile open(const std::string& path, int flags);

  int descriptor_;
  std::string name_;
  std::optional<int64_t> size_;
};

/// Writes `parts` beside `path` and then renames them over it, so that a failure leaves the old file whole. A link
/// is followed, the permissions stay, and a pipe or a device is written as it is.
void replace_file(const std::filesystem::path& path, std::initializer_list<std::span<const std::byte>> parts);

/// Adds a line to a text file, or to a new one, by way of `replace_file`.
void append_line(const std::string& path, std::string_view line);

/// Fails as `replace_file` would if the folder is missing or closed.
void require_replaceable(const std::filesystem::path& path);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

/// `path` as seen from the file `origin` that mentions it. An empty origin is the working directory.
std::string path_from(const std::string& origin, const std::string& path);

}  // namespace tilecalc
