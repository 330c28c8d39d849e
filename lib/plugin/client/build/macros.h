#pragma once

#include <string>
#include <vector>

#include "lib/model/operator.h"
#include "lib/model/source_options.h"

namespace tilecalc {

/// Finds each whole number that a source below these folders defines under an `#ifndef` of its own name. One of the
/// `definitions`, which are NAME or NAME=VALUE, takes the place of the source's value.
std::vector<Macro> macros_under(const std::vector<std::string>& folders, const std::vector<std::string>& definitions);

/// Returns `options` with these definitions in place of any of the same names.
SourceOptions with_definitions(SourceOptions options, const std::vector<std::string>& definitions);

}  // namespace tilecalc
