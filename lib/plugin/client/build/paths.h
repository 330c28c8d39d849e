#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/text.h"

namespace tilecalc {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;

/// Gives a file one spelling. The builder keeps every path in this form, and shortens it only for a message.
inline Path full_path(const Path& path) {
  std::error_code ignored;
  const Path full = std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
  return full.has_filename() ? full : full.parent_path();
}

inline bool lies_in(const Path& path, const Path& folder) {
  std::string_view rest = path.native();
  return drop_prefix(rest, folder.native()) && (rest.empty() || rest.starts_with('/') || folder == "/");
}

inline std::string shown(const Path& path) {
  std::error_code ignored;
  const Path here = std::filesystem::current_path(ignored);
  return printable((lies_in(path, here) ? path.lexically_relative(here) : path).string());
}

inline std::string one_to_a_line(const Paths& paths) {
  return join(paths, "\n", [](const Path& path) { return path.string(); });
}

inline bool is_file(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

inline bool is_folder(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

/// Counts the leading folders that two paths have in common.
inline int64_t shared_depth(const Path& left, const Path& right) {
  return std::distance(left.begin(), std::ranges::mismatch(left, right).in1);
}

}  // namespace tilecalc
