#pragma once

#include <string>

#include "lib/base/json/node.h"
#include "lib/model/case.h"

namespace tilecalc {

enum class Direction : uint8_t { kInput, kOutput };

/// Reads a tensor of a case. An input takes a missing shape from its `data`. `origin` is the case's file, and an
/// extent may name the figures of `platform`.
GivenTensor read_tensor(const json::Node& object, const TensorParameter& parameter, Direction direction,
                        Vocabulary vocabulary, const std::string& origin, const Platform& platform);

/// Reads a flat or nested list of values into `tensor`. They must fill its shape, if it has one.
void read_values(const json::Node& data, Direction direction, GivenTensor& tensor);

/// Splits a shape as CANN's tools print it, such as "8,1024". An item that is not an integer stays a string.
json::Array split_extents(std::string_view text);

AttributeValue read_attribute(const json::Node& node, const AttributeParameter& parameter);
Dtype read_dtype(const json::Node& name, Vocabulary vocabulary);
Format read_format(const json::Node& name, Vocabulary vocabulary);
Integers read_integers(const json::Node& list);

}  // namespace tilecalc
