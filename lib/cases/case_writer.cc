#include "lib/cases/case_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/cases/profile.h"
#include "lib/json/write.h"
#include "lib/model/operator.h"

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

/// Words can lengthen a list of integers, or supply a missing one, and leave other attributes as they are.
bool same_list(const std::optional<AttributeValue>& completed, const std::optional<AttributeValue>& given) {
  return !completed || !std::holds_alternative<Integers>(*completed) || completed == given;
}

std::string integers_text(std::span<const int64_t> integers, std::string_view separator) {
  return integers.empty() ? "[]" : fmt::format("{}", fmt::join(integers, separator));
}

/// Whether words with only these inputs are filled in to the case's own.
bool completes_to(const Case& request, GivenTensors inputs) {
  Case completed;
  completed.op = request.op;
  completed.inputs = std::move(inputs);
  completed.attributes = request.attributes;
  try {
    if (request.op->complete_words) request.op->complete_words(completed);
  } catch (const Error&) {
    return false;
  }
  return completed.inputs == types_of(request.inputs) &&
         std::ranges::equal(completed.attributes, request.attributes, same_list);
}

GivenTensors inputs_to_name(const Case& request) {
  GivenTensors inputs = types_of(request.inputs);
  for (auto& input : inputs) {
    const auto given = std::exchange(input, std::nullopt);
    if (!completes_to(request, inputs)) input = given;
  }
  return inputs;
}

void add_tensor_words(const std::vector<TensorParameter>& parameters, const GivenTensors& tensors,
                      std::vector<std::string>& words) {
  for (size_t index = 0; index < tensors.size(); ++index) {
    const auto& tensor = tensors[index];
    if (!tensor || !tensor->shape) continue;
    std::string word = fmt::format("{}={}", parameters[index].name, integers_text(*tensor->shape, "x"));
    if (tensor->dtype) word += fmt::format(":{}", *tensor->dtype);
    if (tensor->format) word += fmt::format(":{}", *tensor->format);
    if (tensor->strides) word += fmt::format(":strides={}", integers_text(*tensor->strides, ","));
    if (tensor->offset) word += fmt::format(":offset={}", *tensor->offset);
    words.push_back(shell_word(word));
  }
}

json::Value tensor_json(const GivenTensor& tensor) {
  json::Value object = json::Object();
  if (tensor.shape) object.add("shape", json::array_of(*tensor.shape));
  if (tensor.dtype) object.add("dtype", to_text(*tensor.dtype));
  if (tensor.format) object.add("format", to_text(*tensor.format));
  if (tensor.strides) object.add("strides", json::array_of(*tensor.strides));
  if (tensor.offset) object.add("offset", *tensor.offset);
  if (tensor.range) object.add("range", json::Array{tensor.range->low, tensor.range->high});
  if (tensor.data) object.add("data", json::array_of(*tensor.data));
  if (!tensor.file.empty()) object.add("file", std::filesystem::absolute(tensor.file).string());
  return object;
}

/// Under `key`, unless none is given.
template <class Parameters, class Given, class Write>
void add_given(json::Value& object, std::string_view key, const Parameters& parameters, const Given& given,
               Write write) {
  json::Value list;
  for (size_t index = 0; index < given.size(); ++index) {
    if (const auto& value = given[index]) list.add(parameters[index].name, write(*value));
  }
  if (!list.is_null()) object.add(key, std::move(list));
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
  add_given(object, "inputs", signature.inputs, request.inputs, tensor_json);
  add_given(object, "attrs", signature.attributes, request.attributes, attribute_json);
  add_given(object, "outputs", signature.outputs, request.outputs, tensor_json);
  return object;
}

json::Value attribute_json(const AttributeValue& value) {
  return std::visit(
      []<class T>(const T& content) -> json::Value {
        if constexpr (std::is_same_v<T, Format>) {
          return to_text(content);
        } else if constexpr (std::is_same_v<T, std::vector<bool>> || std::is_same_v<T, Integers>) {
          return json::array_of(content);
        } else {
          return content;
        }
      },
      value);
}

std::string case_to_words(const Case& request) {
  const Signature& signature = request.op->signature;
  std::vector<std::string> words = {std::string(request.op->name)};
  add_tensor_words(signature.inputs, inputs_to_name(request), words);
  for (size_t index = 0; index < request.attributes.size(); ++index) {
    if (const auto& value = request.attributes[index]) {
      const std::string text = json::to_bare_text(attribute_json(*value));
      // A shell would take a list in brackets for a pattern.
      words.push_back(fmt::format("{}={}", signature.attributes[index].name, without_brackets(text)));
    }
  }
  add_tensor_words(signature.outputs, request.outputs, words);
  return join(words, " ");
}

bool fits_in_words(const Case& request) {
  return completes_to(request, types_of(request.inputs)) &&
         std::ranges::all_of(request.outputs, [](const auto& given) { return !given || given->shape; });
}

}  // namespace tilecalc
