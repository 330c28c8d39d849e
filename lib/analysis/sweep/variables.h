#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "lib/analysis/sweep/axis.h"

namespace tilecalc {

enum class ValueKind : uint8_t { kInteger, kDtype, kFormat };

/// Puts the value of an axis that has this code into a case that has been read.
using Setter = std::function<void(Case&, const Axis&, int64_t code)>;

/// A place where a case's JSON has a string in the stead of a number, a type or a format.
struct Mention {
  json::Value* value;
  ValueKind kind;
  Setter set;
};

/// The places that have `name`. Whatever else is amiss in the case is left for the `CaseReader` to report.
std::vector<Mention> find_mentions(json::Value& object, const Signature& signature, const std::string& name);

/// Makes the attribute of this integer, or of the listed value.
Setter attribute_setter(const Signature& signature, size_t index);

}  // namespace tilecalc
