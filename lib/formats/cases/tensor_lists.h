#pragma once

#include "lib/base/json/value.h"
#include "lib/model/signature.h"

// In an object of tensors by name, such as a case's `inputs`, a port that is a list holds an array.
namespace tilecalc {

/// Null if it is absent, or null. One tensor may stand for a list of one.
const json::Value* find_tensor(const json::Value& tensors, const TensorParameter& parameter);
json::Value* find_tensor(json::Value& tensors, const TensorParameter& parameter);

/// A tensor of a list goes to that list's end.
json::Value& add_tensor(json::Value& tensors, const TensorParameter& parameter, json::Value tensor);

/// Whether the position of a tensor in a launch tells its port.
bool names_tensors_by_position(const Signature& signature);

}  // namespace tilecalc
