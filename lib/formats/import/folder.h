#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/formats/import/source.h"

namespace tilecalc {

/// What became of the files of a folder that gave no records. Paths are escaped for messages.
struct FolderReport {
  std::vector<std::string> other_files;  // of no kind that is imported
  std::vector<std::string> passed_over;  // each a message that names a file and why it is not read
  std::vector<std::string> errors;       // likewise, of files that should have been read
};

/// Imports the files below a folder that are of the kind `source`, or of any known kind. Its logs are read as one,
/// because CANN writes a fault's lines to two of them.
FolderReport import_folder(const std::string& folder, std::optional<ImportSource> source, Collection& collection);

/// Returns whether a file below the folder is a table or a test of CANN's tools, or a log.
bool has_files_to_import(const std::string& folder);

}  // namespace tilecalc
