#include "lib/analysis/sweep/variables.h"

#include <algorithm>
#include <cmath>

#include "lib/base/json/long_array.h"
#include "lib/formats/cases/extent_formula.h"
#include "lib/formats/cases/tensor_lists.h"

namespace tilecalc {
namespace {

JsonPath below(JsonPath path, std::string_view key) {
  path.emplace_back(key);
  return path;
}

class MentionFinder {
 public:
  explicit MentionFinder(std::function<bool(const std::string&)> is_wanted) : is_wanted_(std::move(is_wanted)) {}

  std::vector<Mention> take() { return std::move(mentions_); }

  void in_tensors(json::Value& object, std::string_view key, const std::vector<TensorParameter>& parameters,
                  GivenTensors Case::* tensors) {
    json::Value* list = object.find(key);
    for (size_t index = 0; list != nullptr && index < parameters.size(); ++index) {
      json::Value* tensor = find_tensor(*list, parameters[index]);
      if (tensor == nullptr) continue;
      const size_t before = mentions_.size();
      JsonPath path = below({std::string(key)}, parameters[index].name);
      if (const auto position = parameters[index].position) path.push_back(std::to_string(*position));
      in_tensor(*tensor, path, [=](Case& request) -> GivenTensor& { return present((request.*tensors)[index]); });
      if (mentions_.size() > before && (tensor->find("data") != nullptr || tensor->find("file") != nullptr)) {
        fail("{} has its values given, so it cannot vary", parameters[index].name);
      }
      in_items(tensor->find("data"), below(path, "data"), [=](Case& request, size_t item, int64_t number) {
        GivenTensor& given = present((request.*tensors)[index]);
        present(given.data)[item] = static_cast<double>(number);
        given.long_integers.erase(item);
        if (std::abs(present(given.data)[item]) >= 0x1p53) given.long_integers.emplace(item, number);
      });
    }
  }

  void in_attributes(json::Value* list, const Signature& signature) {
    for (size_t index = 0; list != nullptr && index < signature.attributes.size(); ++index) {
      const AttributeValue& specimen = signature.attributes[index].default_value;
      json::Value* value = list->find(signature.attributes[index].name);
      const JsonPath path = below({"attrs"}, signature.attributes[index].name);
      if (std::holds_alternative<Integers>(specimen)) {
        in_items(value, path, [=](Case& request, size_t item, int64_t number) {
          std::get<Integers>(present(request.attributes[index]))[item] = number;
        });
      } else if (std::holds_alternative<Format>(specimen)) {
        in_value(value, path, ValueKind::kFormat, [=](Case& request, const Axis* axis, int64_t code) {
          request.attributes[index] = axis->listed<Format>(code);
        });
      } else {
        in_value(value, path, ValueKind::kInteger, attribute_setter(signature, index));
      }
    }
  }

 private:
  template <class T>
  static T& present(std::optional<T>& given) {
    if (!given) throw std::logic_error("a variable stands in a part that the case lacks");
    return *given;
  }

  void in_value(json::Value* value, const JsonPath& path, ValueKind kind, Setter set) {
    const auto* text = value != nullptr ? value->get_if<std::string>() : nullptr;
    if (text == nullptr || !is_wanted_(*text)) return;
    mentions_.push_back({.value = value, .path = path, .kind = kind, .set = std::move(set)});
  }

  template <class SetItem>
  void in_items(json::Value* list, const JsonPath& path, SetItem set_item) {
    const auto* text = list != nullptr ? list->get_if<json::LongArrayPointer>() : nullptr;
    if (text != nullptr && !(*text)->has_strings()) return;  // it has no variable, and need not be expanded
    auto* items = list != nullptr ? list->get_if<json::Array>() : nullptr;
    for (size_t item = 0; items != nullptr && item < items->size(); ++item) {
      if (!(*items)[item].is<std::string>()) continue;
      in_value(&(*items)[item], below(path, std::to_string(item)), ValueKind::kInteger,
               [=](Case& request, const Axis* /*axis*/, int64_t code) { set_item(request, item, code); });
    }
  }

  template <class GetTensor>
  void in_tensor(json::Value& tensor, const JsonPath& path, GetTensor get) {
    in_items(tensor.find("shape"), below(path, "shape"),
             [=](Case& request, size_t item, int64_t number) { present(get(request).shape)[item] = number; });
    in_items(tensor.find("strides"), below(path, "strides"),
             [=](Case& request, size_t item, int64_t number) { present(get(request).strides)[item] = number; });
    in_value(tensor.find("dtype"), below(path, "dtype"), ValueKind::kDtype,
             [=](Case& request, const Axis* axis, int64_t code) { get(request).dtype = axis->listed<Dtype>(code); });
    in_value(tensor.find("format"), below(path, "format"), ValueKind::kFormat,
             [=](Case& request, const Axis* axis, int64_t code) { get(request).format = axis->listed<Format>(code); });
  }

  std::function<bool(const std::string&)> is_wanted_;
  std::vector<Mention> mentions_;
};

}  // namespace

std::vector<Mention> find_mentions(json::Value& object, const Signature& signature, const std::string& name) {
  MentionFinder finder([&](const std::string& text) { return text == name; });
  finder.in_tensors(object, "inputs", signature.inputs, &Case::inputs);
  finder.in_tensors(object, "outputs", signature.outputs, &Case::outputs);
  finder.in_attributes(object.find("attrs"), signature);
  return finder.take();
}

std::vector<Mention> find_formulas(json::Value& object, const Signature& signature, const Names& axes) {
  MentionFinder finder(
      [&](const std::string& text) { return ExtentFormula::is_formula(text) && std::ranges::count(axes, text) == 0; });
  finder.in_tensors(object, "inputs", signature.inputs, &Case::inputs);
  finder.in_tensors(object, "outputs", signature.outputs, &Case::outputs);
  std::vector<Mention> mentions = finder.take();
  std::erase_if(mentions, [](const Mention& mention) { return mention.path.end()[-2] != "shape"; });
  return mentions;
}

Setter attribute_setter(const Signature& signature, size_t index) {
  const bool is_real = std::holds_alternative<float>(signature.attributes[index].default_value);
  return [=](Case& request, const Axis* axis, int64_t code) {
    std::optional<AttributeValue>& attribute = request.attributes[index];
    if (!axis->has_integers()) {
      attribute = axis->listed<AttributeValue>(code);
    } else if (is_real) {
      attribute.emplace(static_cast<float>(code));
    } else {
      attribute.emplace(code);
    }
  };
}

}  // namespace tilecalc
