#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace tilecalc {

using ByteSpans = std::initializer_list<std::span<const std::byte>>;

/// Fails early, as `write_file` would later, if `path` is a folder, is read-only, is one of the command's inputs, or
/// cannot be created.
void require_writable(const std::filesystem::path& path);

/// Writes a whole file, so that a full disk or an interruption leaves an old one intact. The old file's owner,
/// permissions and links stay. A pipe, a device or /dev/stdout is written to directly.
void write_file(const std::filesystem::path& path, ByteSpans pieces);
void write_text(const std::filesystem::path& path, std::string_view text);

/// Like `write_text`, for a file that the command has read in order to change it.
void rewrite_text(const std::filesystem::path& path, std::string_view text);

/// Appends a line to a text file in the same way, and creates the file if it is missing.
void append_line(const std::string& path, std::string_view line);

}  // namespace tilecalc
