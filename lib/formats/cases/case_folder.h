#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tilecalc {

/// The files below a folder, at any depth.
struct CaseFolder {
  std::vector<std::filesystem::path> case_files;   // .json and .jsonl, in the order of their names
  std::vector<std::filesystem::path> other_files;  // without hidden ones
};

/// Follows symbolic links, and enters no folder twice. It throws an error if a folder cannot be listed.
CaseFolder list_case_folder(const std::string& folder);

/// Names the other files, except those that the command has read as profiles or tensors. It is empty if none is left.
std::string unread_files_text(const std::string& folder, const CaseFolder& listed);

}  // namespace tilecalc
