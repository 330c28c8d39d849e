#include "lib/plugin/client/fitting.h"

#include <algorithm>
#include <numeric>

#include "lib/base/format.h"

namespace tilecalc::plugin {
namespace {

using json::Node;

constexpr size_t kMostTensors = 4096;  // of a case's inputs, and of its outputs
constexpr size_t kMostAttributes = 4096;

void require_at_most(size_t limit, size_t count, std::string_view what, const Node& node) {
  if (count > limit) node.fail(fmt::format("{} {} are above the limit of {}", count, what, limit));
}

template <class Parameter>
void require_declared(const Node& object, std::string_view key, std::string_view kind,
                      const std::vector<Parameter>& declared) {
  const auto given = object.find(key);
  if (!given || given->object().empty()) return;
  if (declared.empty()) given->fail(fmt::format("this operator has no {}", kind));
  given->allow_only(names_of(declared), kind);
}

/// `unstated` is the size of a list that the case leaves out.
std::vector<size_t> sizes_at(const Node& object, std::string_view key, const std::vector<Port>& ports,
                             size_t unstated) {
  const auto given = object.find(key);
  std::vector<size_t> sizes;
  for (const Port& port : ports) {
    const auto list = given && port.is_list ? given->find(port.name) : std::nullopt;
    if (list && list->value().is<json::Array>()) {
      for (const json::Value& tensor : list->array()) list->at(tensor).object();
      sizes.push_back(list->array().size());
    } else {
      sizes.push_back(port.is_list && !list ? unstated : 1);
    }
  }
  require_at_most(kMostTensors, std::reduce(sizes.begin(), sizes.end()), key, given.value_or(object));
  return sizes;
}

std::vector<Port> ports_at(const Node& object, std::string_view key) {
  std::vector<Port> ports;
  const auto given = object.find(key);
  if (!given) return ports;
  require_at_most(kMostTensors, given->object().size(), key, *given);
  for (const auto& [name, tensor] : given->object()) {
    ports.push_back({.name = name, .is_list = tensor.is<json::Array>()});
  }
  return ports;
}

bool is_real(const json::Value& value) { return value.is<double>() || value.is<float>(); }

AttributeValue specimen_of(const Node& node) {
  const json::Value& value = node.value();
  if (value.is<bool>()) return false;
  if (value.is<std::string>()) return std::string();
  if (is_real(value)) return 0.0F;
  const auto* items = value.get_if<json::Array>();
  if (items == nullptr) return int64_t{};
  if (std::ranges::any_of(*items, &json::Value::is<json::Array>)) return std::vector<Integers>();
  if (std::ranges::any_of(*items, &json::Value::is<bool>)) return std::vector<bool>();
  if (std::ranges::any_of(*items, is_real)) return std::vector<float>();
  return Integers();
}

std::string help_of(const Port& port) {
  Names types;
  for (const Dtype dtype : port.types) {
    if (std::ranges::count(types, to_text(dtype)) == 0) types.push_back(to_text(dtype));
  }
  std::string help = types.empty() ? "any type" : join(types, ", ");
  if (!port.type_from.empty()) help = "the type of " + port.type_from;
  return fmt::format("{}{}{}", port.is_list ? "a list: " : "", help, port.needs_values ? "; its values are read" : "");
}

std::vector<TensorParameter> parameters_of(const std::vector<Port>& ports, const std::vector<size_t>& sizes,
                                           bool are_inputs, std::deque<std::string>& texts) {
  std::vector<TensorParameter> parameters;
  for (size_t index = 0; index < ports.size(); ++index) {
    const Port& port = ports[index];
    const std::string& help = texts.emplace_back(help_of(port));
    for (size_t position = 0; position < sizes[index]; ++position) {
      parameters.push_back({.name = port.name,
                            .help = help,
                            .optional = are_inputs && !port.required && !port.is_list,
                            .may_be_view = are_inputs,
                            .position = port.is_list ? std::optional(position) : std::nullopt});
    }
  }
  return parameters;
}

}  // namespace

PortSizes single_tensors(const Ports& ports) {
  return {.inputs = std::vector<size_t>(ports.inputs.size(), 1),
          .outputs = std::vector<size_t>(ports.outputs.size(), 1)};
}

PortSizes sizes_in(const Node& object, const Ports& ports, const std::vector<Attribute>& attributes) {
  require_declared(object, "inputs", "input", ports.inputs);
  require_declared(object, "attrs", "attribute", attributes);
  require_declared(object, "outputs", "output", ports.outputs);
  PortSizes sizes{.inputs = sizes_at(object, "inputs", ports.inputs, 0), .outputs = {}};
  const auto first_list = std::ranges::find(ports.inputs, true, &Port::is_list);
  sizes.outputs = sizes_at(object, "outputs", ports.outputs,
                           first_list != ports.inputs.end() ? sizes.inputs[first_list - ports.inputs.begin()] : 1);
  return sizes;
}

OperatorDescription defined_by(const Node& object, const OperatorDescription& op) {
  OperatorDescription defined = op;
  defined.ports = {.inputs = ports_at(object, "inputs"), .outputs = ports_at(object, "outputs")};
  if (defined.ports.outputs.empty()) {
    defined.ports.outputs.push_back({.name = index_of(defined.ports.inputs, "y") ? "output" : "y"});
  }
  const auto given = object.find("attrs");
  if (!given) return defined;
  require_at_most(kMostAttributes, given->object().size(), "attributes", *given);
  std::vector<Attribute> attributes;
  for (const auto& [name, value] : given->object()) {
    if (!index_of(op.attributes, name)) {
      attributes.push_back({.name = name, .required = true, .default_value = specimen_of(given->at(value))});
    }
  }
  defined.attributes.insert(defined.attributes.begin(), attributes.begin(), attributes.end());
  return defined;
}

OperatorDescription redefined_by(const Node& object, const OperatorDescription& op) {
  OperatorDescription open = op;
  open.has_definition = false;
  open.attributes.clear();
  for (Config& config : open.configs) config.ports = {};
  OperatorDescription defined = defined_by(object, open);
  for (Attribute& attribute : defined.attributes) {
    // Only the definition tells that "nan" or "inf" is a float.
    const auto declared = index_of(op.attributes, attribute.name);
    const Node given = object.require("attrs").find_even_null(attribute.name).value_or(object);
    const json::Value& value = given.value();
    if (declared && std::holds_alternative<float>(op.attributes[*declared].default_value) && value.is<std::string>() &&
        json::to_real(value)) {
      attribute.default_value = 0.0F;
    }
  }
  return defined;
}

Signature signature_of(const Ports& ports, const PortSizes& sizes, const std::vector<Attribute>& attributes,
                       std::deque<std::string>& texts) {
  Signature signature{.inputs = parameters_of(ports.inputs, sizes.inputs, true, texts),
                      .attributes = {},
                      .outputs = parameters_of(ports.outputs, sizes.outputs, false, texts),
                      .vocabulary = Vocabulary::kAllOfCann,
                      .is_fitted = true};
  for (const Attribute& attribute : attributes) {
    signature.attributes.push_back(
        {.name = attribute.name, .default_value = attribute.default_value, .help = {}, .required = attribute.required});
  }
  return signature;
}

}  // namespace tilecalc::plugin
