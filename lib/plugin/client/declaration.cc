#include "lib/plugin/client/declaration.h"

#include <algorithm>

namespace tilecalc::plugin {
namespace {

void merge(const std::vector<Port>& departures, std::vector<Port>& ports) {
  for (const Port& departure : departures) {
    const auto index = index_of(ports, departure.name);
    if (!index) {
      ports.push_back(departure);
      continue;
    }
    Port& port = ports[*index];
    port.required = departure.required;
    port.is_list = departure.is_list;
    port.needs_values = port.needs_values || departure.needs_values;
    if (!departure.types.empty() || !departure.type_from.empty()) {
      port.types = departure.types;
      port.types_are_set = departure.types_are_set;
      port.type_from = departure.type_from;
    }
    if (!departure.formats.empty() || !departure.format_from.empty()) {
      port.formats = departure.formats;
      port.format_from = departure.format_from;
    }
  }
}

Variant variant_on(Soc soc, const OperatorDescription& op) {
  Variant variant{.ports = op.ports, .is_shipped = !op.has_definition};
  for (const Config& config : op.configs) {
    if (config.soc != soc) continue;
    variant.is_shipped = true;
    merge(config.ports.inputs, variant.ports.inputs);
    merge(config.ports.outputs, variant.ports.outputs);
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

/// `all` starts as the ports of one chip.
void widen(const std::vector<Port>& ports, std::vector<Port>& all) {
  for (Port& known : all) {
    const auto index = index_of(ports, known.name);
    known.required = known.required && index && ports[*index].required;
    known.is_list = known.is_list || (index && ports[*index].is_list);
  }
  for (const Port& port : ports) {
    if (!index_of(all, port.name)) all.emplace_back(port).required = false;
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
    widen(variant.ports.inputs, all_ports_.inputs);
    widen(variant.ports.outputs, all_ports_.outputs);
  }
}

}  // namespace tilecalc::plugin
