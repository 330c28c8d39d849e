#pragma once

#include <string>

#include "lib/base/json/value.h"
#include "lib/model/case.h"

namespace tilecalc {

/// Writes the operator, the tensors' types and the given attributes as shorthand. It leaves out tensor values, the
/// platform, the edits of the tiling, and the inputs that follow from the others.
std::string case_to_shorthand(const Case& request);

/// Returns false if the shorthand would read back as another case, for example with an input that this one lacks.
bool fits_in_shorthand(const Case& request);

/// Writes the whole case with its platform. Paths are absolute, so the JSON can be read from any folder.
json::Value case_json(const Case& request);

json::Value attribute_json(const AttributeValue& value);

/// Writes the text that follows NAME= in shorthand, quoted for a POSIX shell.
std::string attribute_argument(const AttributeValue& value);

}  // namespace tilecalc
