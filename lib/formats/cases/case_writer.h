#pragma once

#include <string>

#include "lib/base/json/value.h"
#include "lib/model/case.h"

namespace tilecalc {

/// The operator, the tensors' types and the given attributes, without the inputs that follow from the others.
/// Values and the platform are left out.
std::string case_to_shorthand(const Case& request);

/// False if those words would be read as another case, as when they are filled in with an input that this one lacks.
bool fits_in_shorthand(const Case& request);

/// The whole case with its platform, to be read again from any folder.
json::Value case_json(const Case& request);

json::Value attribute_json(const AttributeValue& value);

/// What follows NAME= in words, fit for a shell.
std::string attribute_argument(const AttributeValue& value);

}  // namespace tilecalc
