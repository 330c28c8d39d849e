#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "lib/formats/import/collection.h"

namespace tilecalc {

enum class ImportSource : uint8_t { kTtk, kMsopst, kMsprof, kPlog };

Names import_source_names();

/// Adds the records of a file, or of standard input for "-". Without a `source`, the file's first lines tell.
void import_file(const std::string& path, std::optional<ImportSource> source, Collection& collection);

}  // namespace tilecalc
