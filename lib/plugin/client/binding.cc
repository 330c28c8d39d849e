#include "lib/plugin/client/binding.h"

#include <algorithm>

#include "lib/plugin/client/type_column.h"

namespace tilecalc::plugin {
namespace {

void apply_config(const std::vector<Port>& config_ports, std::vector<Port>& ports) {
  for (const Port& config_port : config_ports) {
    const auto index = index_of(ports, config_port.name);
    if (!index) {
      ports.push_back(config_port);
      continue;
    }
    Port& port = ports[*index];
    port.required = config_port.required;
    port.is_list = config_port.is_list;
    port.needs_values = port.needs_values || config_port.needs_values;
    if (!config_port.types.empty() || !config_port.type_from.empty()) {
      port.types = config_port.types;
      port.types_are_set = config_port.types_are_set;
      port.type_from = config_port.type_from;
    }
    if (!config_port.formats.empty() || !config_port.format_from.empty()) {
      port.formats = config_port.formats;
      port.format_from = config_port.format_from;
    }
  }
}

Variant variant_on(Soc soc, const OperatorDescription& op) {
  Variant variant{.ports = op.ports, .is_shipped = !op.has_definition};
  for (const Config& config : op.configs) {
    if (config.soc != soc) continue;
    variant.is_shipped = true;
    apply_config(config.ports.inputs, variant.ports.inputs);
    apply_config(config.ports.outputs, variant.ports.outputs);
  }
  for (const int64_t input : op.inputs_with_values) {
    if (input >= 0 && input < std::ssize(variant.ports.inputs)) variant.ports.inputs[input].needs_values = true;
  }
  for (const auto* side : {&variant.ports.inputs, &variant.ports.outputs}) {
    for (const Port& port : *side) {
      if (!port.types_are_set && port.type_from.empty()) variant.columns = std::max(variant.columns, port.types.size());
    }
  }
  for (const LeftOut& left_out : op.left_out) {
    if (std::ranges::count(left_out.socs, soc) > 0) variant.left_out = &left_out;
  }
  return variant;
}

/// Adds one chip's ports to `all`, which must start as the ports of some chip.
void add_to_union(const std::vector<Port>& ports, std::vector<Port>& all) {
  for (Port& known : all) {
    const auto index = index_of(ports, known.name);
    known.required = known.required && index && ports[*index].required;
    known.is_list = known.is_list || (index && ports[*index].is_list);
  }
  for (const Port& port : ports) {
    if (!index_of(all, port.name)) all.emplace_back(port).required = false;
  }
}

std::vector<Slot> slots_of(const std::vector<Port>& ports, const std::vector<TensorParameter>& parameters) {
  std::vector<Slot> slots;
  slots.reserve(ports.size());
  for (const Port& port : ports) {
    slots.push_back({.port = &port,
                     .first = index_of(parameters, port.name).value_or(0),
                     .count = static_cast<size_t>(std::ranges::count(parameters, port.name, &TensorParameter::name))});
  }
  return slots;
}

std::string types_taken(const Port& port, size_t column) {
  if (!port.type_from.empty()) return "as " + port.type_from;
  if (!port.types_are_set) {
    return std::string(port.types.empty() ? "any" : to_text(in_column(port.types, column).value_or(Dtype())));
  }
  Names names;
  for (const Dtype dtype : port.types) names.push_back(to_text(dtype));
  return join(names, "|");
}

/// Returns the distinct types that the case gives these tensors.
Names types_given(std::span<const std::optional<GivenTensor>> tensors) {
  Names types;
  for (const auto& tensor : tensors) {
    const std::optional<Dtype> dtype = tensor ? tensor->dtype : std::nullopt;
    if (dtype && std::ranges::count(types, to_text(*dtype)) == 0) types.push_back(to_text(*dtype));
  }
  return types;
}

/// Lists the types that the case gives, and each combination that the definition allows for the same ports.
Message no_column_reason(const Case& request, const Slots& slots) {
  constexpr size_t kMostShown = 12;
  std::vector<std::string> given;
  std::vector<std::vector<std::string>> columns(slots.variant.columns);
  for (const auto& [side, tensors] :
       {std::pair(&slots.inputs, &request.inputs), std::pair(&slots.outputs, &request.outputs)}) {
    for (const Slot& slot : *side) {
      const Names types = types_given(std::span(*tensors).subspan(slot.first, slot.count));
      if (types.empty()) continue;
      given.push_back(fmt::format("{} {}", slot.port->name, join(types, " and ")));
      for (size_t column = 0; column < columns.size(); ++column) {
        columns[column].push_back(types_taken(*slot.port, column));
      }
    }
  }
  std::vector<std::string> taken;
  for (const auto& column : columns) {
    const std::string text = given.size() == 1 ? column.front() : fmt::format("({})", join(column, ", "));
    if (std::ranges::count(taken, text) == 0) taken.push_back(text);
  }
  if (const size_t count = taken.size(); count > kMostShown) {
    taken.resize(kMostShown);
    taken.back() = fmt::format("and {} more", count - kMostShown + 1);
  }
  return Message::of_text(
      fmt::format("the definition has no types that fit {}; it has {}", join(given, ", "), join(taken, ", ")),
      "no column fits");
}

/// The signature has the ports of every chip. This checks the case against its own chip's, which may be stricter.
std::optional<Message> fault_on_this_chip(const Case& request, const Slots& slots) {
  const Soc soc = request.platform.soc;
  const auto& parameters = request.op->signature.inputs;
  size_t covered = 0;
  Names missing;
  for (const Slot& slot : slots.inputs) {
    const std::string_view name = slot.port->name;
    covered += slot.count;
    if (request.call.tiling_only) continue;
    if (slot.port->required && (slot.count == 0 || !request.inputs[slot.first])) missing.push_back(name);
    if (slot.count > 1 && !slot.port->is_list) return Message("the input {} is not a list on {}", name, soc);
  }
  if (missing.size() == 1) return Message("the input {} is missing, and {} requires it", missing.front(), soc);
  if (!missing.empty()) {
    return Message::of_text(fmt::format("the inputs {} are missing, and {} requires them", join(missing, ", "), soc),
                            "a chip's inputs are missing");
  }
  for (size_t index = 0; covered < parameters.size() && index < parameters.size(); ++index) {
    if (request.inputs[index] && !index_of(slots.variant.ports.inputs, parameters[index].name)) {
      return Message("there is no input {} on {}", parameters[index].name, soc);
    }
  }
  return std::nullopt;
}

void bind_inputs(const Case& request, const Slots& slots, const TypeColumn& column, Binding& binding) {
  binding.inputs.resize(request.inputs.size());
  binding.first_input.reset();
  for (const Slot& slot : slots.inputs) {
    for (size_t position = 0, index = slot.first; position < slot.count; ++position, ++index) {
      if (!request.inputs[index]) {
        const Dtype usual = slot.port->types.empty() ? Dtype::kFloat32 : slot.port->types.front();
        binding.inputs[index] = {.shape = {},
                                 .dtype = column.type_of(*slot.port, position).value_or(usual),
                                 .format = column.format_of(*slot.port, position)};
        continue;
      }
      binding.inputs[index] = request.input(index, column.format_of(*slot.port, position));
      if (!binding.first_input) binding.first_input = index;
    }
  }
}

void bind_outputs(const Case& request, const Slots& slots, const TypeColumn& column, Binding& binding) {
  const TensorType first = binding.first_input ? binding.inputs[*binding.first_input] : TensorType();
  binding.outputs.assign(request.outputs.size(), first);
  for (const Slot& slot : slots.outputs) {
    const Port& port = *slot.port;
    const bool takes_first = port.types.empty() || std::ranges::count(port.types, first.dtype) > 0;
    for (size_t position = 0; position < slot.count; ++position) {
      TensorType& output = binding.outputs[slot.first + position];
      output.dtype = column.type_of(port, position).value_or(takes_first ? first.dtype : port.types.front());
      output.format = column.format_of(port, position);
      if (const auto& given = request.outputs[slot.first + position]) {
        output = {.shape = given->shape.value_or(first.shape),
                  .dtype = given->dtype.value_or(output.dtype),
                  .format = given->format.value_or(output.format)};
      }
    }
  }
}

}  // namespace

Declaration::Declaration(const OperatorDescription& op) {
  std::vector<Soc> homes;
  for (const Config& config : op.configs) {
    if (config.soc) homes.push_back(*config.soc);
  }
  for (size_t index = 0; index < soc_names().size(); ++index) {
    homes.push_back(static_cast<Soc>(index));
    variants_.push_back(variant_on(homes.back(), op));
  }
  const auto built = std::ranges::find_if(homes, [&](Soc soc) { return on(soc).left_out == nullptr; });
  if (built != homes.end()) home_ = *built;
  all_ports_ = on(home_).ports;
  for (const Variant& variant : variants_) {
    add_to_union(variant.ports.inputs, all_ports_.inputs);
    add_to_union(variant.ports.outputs, all_ports_.outputs);
  }
}

Slots::Slots(const Variant& chip, const Signature& signature)
    : variant(chip),
      inputs(slots_of(chip.ports.inputs, signature.inputs)),
      outputs(slots_of(chip.ports.outputs, signature.outputs)) {}

std::optional<Message> bind(const Case& request, const Slots& slots, Binding& binding) {
  if (const LeftOut* left_out = slots.variant.left_out) {
    const Soc soc = request.platform.soc;
    return Message("the plugin was built without {}, which has the tiling for {}; build it with --soc {}",
                   std::string_view(left_out->folder), soc, soc);
  }
  if (auto fault = fault_on_this_chip(request, slots)) return fault;
  std::optional<size_t> best;
  size_t fewest = SIZE_MAX;
  for (size_t index = 0; index < slots.variant.columns && fewest > 0; ++index) {
    const TypeColumn column(request, slots, index);
    if (const size_t others = column.fits() ? column.other_formats() : SIZE_MAX; others < fewest) {
      best = index;
      fewest = others;
    }
  }
  if (!best && !request.call.tiling_only) return no_column_reason(request, slots);
  const TypeColumn column(request, slots, best.value_or(kNoColumn));
  bind_inputs(request, slots, column, binding);
  bind_outputs(request, slots, column, binding);
  return std::nullopt;
}

}  // namespace tilecalc::plugin
