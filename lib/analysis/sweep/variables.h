#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "lib/analysis/sweep/axis.h"

namespace tilecalc {

enum class ValueKind : uint8_t { kInteger, kDtype, kFormat };

/// Writes the value that has this code on the axis into a case that has been read. An extent needs no axis.
using Setter = std::function<void(Case&, const Axis*, int64_t code)>;

/// The keys and positions that lead to a value in the JSON that `case_json` writes, such as inputs, x, shape, 0.
using JsonPath = std::vector<std::string>;

/// A place where a case's JSON has a variable's name instead of a number, a type or a format, as N in `x=N,64`.
struct Mention {
  json::Value* value;
  JsonPath path;
  ValueKind kind;
  Setter set;
};

/// Finds the places that have the variable `name`. Anything else that is wrong is left for `CaseReader` to report.
std::vector<Mention> find_mentions(json::Value& object, const Signature& signature, const std::string& name);

/// Finds the extents that are formulas, as 2*H in `x=B,2*H`. Their setters take the extent in place of a code.
std::vector<Mention> find_formulas(json::Value& object, const Signature& signature, const Names& axes);

/// Returns a setter for the attribute at `index`. It converts an integer to a float if the attribute is one.
Setter attribute_setter(const Signature& signature, size_t index);

}  // namespace tilecalc
