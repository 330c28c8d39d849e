#include "lib/formats/cases/tensor_lists.h"

#include <algorithm>

namespace tilecalc {

const json::Value* find_tensor(const json::Value& tensors, const TensorParameter& parameter) {
  const json::Value* given = tensors.find(parameter.name);
  if (given == nullptr || given->is_null()) return nullptr;
  const auto* list = given->get_if<json::Array>();
  if (!parameter.position || list == nullptr) return given;
  return *parameter.position < list->size() ? &(*list)[*parameter.position] : nullptr;
}

json::Value* find_tensor(json::Value& tensors, const TensorParameter& parameter) {
  return const_cast<json::Value*>(find_tensor(std::as_const(tensors), parameter));
}

json::Value& add_tensor(json::Value& tensors, const TensorParameter& parameter, json::Value tensor) {
  if (!parameter.position) return tensors.add(parameter.name, std::move(tensor));
  json::Value* list = tensors.find(parameter.name);
  if (list == nullptr) list = &tensors.add(parameter.name, json::Array());
  return list->get_if<json::Array>()->emplace_back(std::move(tensor));
}

bool names_tensors_by_position(const Signature& signature) {
  const auto is_list = [](const TensorParameter& parameter) { return parameter.position.has_value(); };
  return !signature.is_open && std::ranges::none_of(signature.inputs, is_list) &&
         std::ranges::none_of(signature.outputs, is_list);
}

}  // namespace tilecalc
