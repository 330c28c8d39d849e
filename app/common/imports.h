#pragma once

#include <optional>
#include <string>

#include "app/common/command.h"
#include "lib/formats/import/source.h"

// What `import` and `report` share.
namespace tilecalc::app {

void add_from_flag(Flags& flags, std::optional<ImportSource>& source);

/// Adds the records of a file, a folder or a unit test. It tells of whatever cannot be read, and then returns false.
bool import_argument(const std::string& path, std::optional<ImportSource> source,
                     const std::optional<Profile>& platform, const Context& context, Collection& collection);

}  // namespace tilecalc::app
