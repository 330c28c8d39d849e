#pragma once

#include "lib/base/json/value.h"
#include "lib/model/signature.h"

// A case's `inputs` and `outputs` are objects of tensors by name. A port that is a list of tensors holds an array.
namespace tilecalc {

/// Returns nullptr if the parameter's member is absent or null. A single tensor may stand for a list of one.
const json::Value* find_tensor(const json::Value& tensors, const TensorParameter& parameter);
json::Value* find_tensor(json::Value& tensors, const TensorParameter& parameter);

/// Adds the tensor under the parameter's name, or appends it if the parameter is a list.
json::Value& add_tensor(json::Value& tensors, const TensorParameter& parameter, json::Value tensor);

/// Returns whether a tensor's position in a launch identifies its port, which lists and open signatures prevent.
bool names_tensors_by_position(const Signature& signature);

}  // namespace tilecalc
