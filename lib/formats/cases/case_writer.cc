#include "lib/formats/cases/case_writer.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <utility>

#include "lib/base/json/write.h"
#include "lib/base/message.h"
#include "lib/formats/cases/call_settings.h"
#include "lib/formats/cases/edits.h"
#include "lib/formats/cases/tensor_lists.h"
#include "lib/formats/platforms/profile.h"

namespace tilecalc {
namespace {

GivenTensors types_of(const GivenTensors& tensors) {
  GivenTensors types(tensors.size());
  for (size_t index = 0; index < tensors.size(); ++index) {
    if (const auto& given = tensors[index]) {
      types[index] = {.shape = given->shape,
                      .dtype = given->dtype,
                      .format = given->format,
                      .strides = given->strides,
                      .offset = given->offset};
    }
  }
  return types;
}

/// Completing a shorthand can lengthen or supply a list of integers, and changes no other kind of attribute.
bool keeps_attribute(const std::optional<AttributeValue>& completed, const std::optional<AttributeValue>& given) {
  return !completed || !std::holds_alternative<Integers>(*completed) || completed == given;
}

std::string integers_text(std::span<const int64_t> integers, std::string_view separator) {
  return integers.empty() ? "[]" : join_numbers(integers, separator);
}

/// Returns whether a shorthand that gives only `inputs` is completed to the inputs and attributes of `request`.
bool completes_to(const Case& request, GivenTensors inputs) {
  Case completed;
  completed.op = request.op;
  completed.inputs = std::move(inputs);
  completed.attributes = request.attributes;
  try {
    request.op->complete_shorthand(completed);
  } catch (const Error&) {
    return false;
  }
  return completed.inputs == types_of(request.inputs) &&
         std::ranges::equal(completed.attributes, request.attributes, keeps_attribute);
}

GivenTensors essential_inputs(const Case& request) {
  GivenTensors inputs = types_of(request.inputs);
  for (auto& input : inputs) {
    const auto given = std::exchange(input, std::nullopt);
    if (!completes_to(request, inputs)) input = given;
  }
  return inputs;
}

void add_tensor_arguments(const std::vector<TensorParameter>& parameters, const GivenTensors& tensors,
                          std::vector<std::string>& arguments) {
  for (size_t index = 0; index < tensors.size(); ++index) {
    const auto& tensor = tensors[index];
    if (!tensor || !tensor->shape) continue;
    std::string argument = fmt::format("{}={}", parameters[index].name, integers_text(*tensor->shape, "x"));
    if (tensor->dtype) argument += fmt::format(":{}", *tensor->dtype);
    if (tensor->format) argument += fmt::format(":{}", *tensor->format);
    if (tensor->strides) argument += fmt::format(":strides={}", integers_text(*tensor->strides, ","));
    if (tensor->offset) argument += fmt::format(":offset={}", *tensor->offset);
    arguments.push_back(shell_quoted(argument));
  }
}

json::Array data_json(const std::vector<double>& data, const GivenTensor& tensor) {
  json::Array values = json::array_of(data);
  for (const auto& [position, integer] : tensor.long_integers) {
    values[position] = std::visit([](auto exact) { return json::Value(exact); }, integer);
  }
  return values;
}

json::Value tensor_json(const GivenTensor& tensor) {
  json::Value object = json::Object();
  if (tensor.shape) object.add("shape", json::array_of(*tensor.shape));
  if (tensor.dtype) object.add("dtype", to_text(*tensor.dtype));
  if (tensor.format) object.add("format", to_text(*tensor.format));
  if (tensor.origin_shape) object.add("origin_shape", json::array_of(*tensor.origin_shape));
  if (tensor.origin_format) object.add("origin_format", to_text(*tensor.origin_format));
  if (tensor.strides) object.add("strides", json::array_of(*tensor.strides));
  if (tensor.offset) object.add("offset", *tensor.offset);
  if (tensor.range) object.add("range", json::Array{tensor.range->low, tensor.range->high});
  if (tensor.data) object.add("data", data_json(*tensor.data, tensor));
  if (!tensor.file.empty()) object.add("file", std::filesystem::absolute(tensor.file).string());
  return object;
}

/// Returns null if no tensor is given. An open signature goes by order, so there an absent tensor is written as null.
json::Value tensors_json(const std::vector<TensorParameter>& parameters, const GivenTensors& given, bool is_open) {
  json::Value list;
  for (size_t index = 0; index < given.size(); ++index) {
    const auto& tensor = given[index];
    if (tensor || is_open) add_tensor(list, parameters[index], tensor ? tensor_json(*tensor) : json::Value());
  }
  return list;
}

json::Value attributes_json(const Case& request) {
  json::Value list;
  for (size_t index = 0; index < request.attributes.size(); ++index) {
    const auto& value = request.attributes[index];
    if (value) list.add(request.op->signature.attributes[index].name, attribute_json(*value));
  }
  return list;
}

json::Value platform_of_case(const Platform& platform) {
  if (platform.built_in) return platform.name;
  const Platform* base = base_of(platform);
  if (base == nullptr || base->name != platform.name) return profile_json(platform);
  json::Object profile = changed_figures(platform, *base);
  profile.insert(profile.begin(), {"base", base->name});
  return profile;
}

}  // namespace

json::Value case_json(const Case& request) {
  const Signature& signature = request.op->signature;
  json::Value object;
  if (!request.name.empty()) object.add("name", request.name);
  object.add("op", request.op->name);
  object.add("platform", platform_of_case(request.platform));
  for (auto& [key, value] : call_settings_json(request.call)) object.add(key, std::move(value));
  if (const std::string& reference = request.reference; !reference.empty()) {
    object.add("reference", reference == kRetile ? reference : std::filesystem::absolute(reference).string());
  }
  const auto add_unless_null = [&](std::string_view key, json::Value list) {
    if (!list.is_null()) object.add(key, std::move(list));
  };
  add_unless_null("inputs", tensors_json(signature.inputs, request.inputs, signature.is_open));
  add_unless_null("attrs", attributes_json(request));
  add_unless_null("outputs", tensors_json(signature.outputs, request.outputs, signature.is_open));
  if (!request.edits.empty()) object.add("tiling", edits_json(request.edits));
  return object;
}

json::Value attribute_json(const AttributeValue& value) {
  return std::visit(
      []<class T>(const T& content) -> json::Value {
        if constexpr (std::is_same_v<T, Format>) {
          return to_text(content);
        } else if constexpr (std::is_same_v<T, std::vector<bool>> || std::is_same_v<T, Integers> ||
                             std::is_same_v<T, std::vector<float>>) {
          return json::array_of(content);
        } else if constexpr (std::is_same_v<T, std::vector<Integers>>) {
          json::Array lists;
          for (const Integers& list : content) lists.emplace_back(json::array_of(list));
          return lists;
        } else {
          return content;
        }
      },
      value);
}

std::string attribute_argument(const AttributeValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return shell_quoted(*text);
  const std::string text = json::to_bare_text(attribute_json(value));
  // A POSIX shell would take a list in brackets for a glob pattern.
  return std::holds_alternative<std::vector<Integers>>(value) ? shell_quoted(text)
                                                              : std::string(without_brackets(text));
}

std::string case_to_shorthand(const Case& request) {
  const Signature& signature = request.op->signature;
  std::vector<std::string> arguments = {std::string(request.op->name)};
  add_tensor_arguments(signature.inputs, essential_inputs(request), arguments);
  for (size_t index = 0; index < request.attributes.size(); ++index) {
    if (const auto& value = request.attributes[index]) {
      arguments.push_back(fmt::format("{}={}", signature.attributes[index].name, attribute_argument(*value)));
    }
  }
  add_tensor_arguments(signature.outputs, request.outputs, arguments);
  std::ranges::move(call_setting_arguments(request.call, signature), std::back_inserter(arguments));
  return join(arguments, " ");
}

bool fits_in_shorthand(const Case& request) {
  const Signature& signature = request.op->signature;
  for (size_t index = 0; index < request.outputs.size(); ++index) {
    const auto& given = request.outputs[index];
    // In shorthand, a name that an input and an output share means the input.
    if (given && (!given->shape || index_of(signature.inputs, signature.outputs[index].name))) return false;
  }
  const auto has_origin = [](const auto& given) { return given && (given->origin_shape || given->origin_format); };
  if (std::ranges::any_of(request.inputs, has_origin) || std::ranges::any_of(request.outputs, has_origin)) return false;
  return !signature.is_open && call_settings_fit_in_shorthand(request.call, signature) &&
         completes_to(request, types_of(request.inputs));
}

}  // namespace tilecalc
