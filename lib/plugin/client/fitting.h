#pragma once

#include <compare>
#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "lib/base/json/node.h"
#include "lib/plugin/client/description.h"

// A signature has a parameter for each tensor, so a dynamic input makes it depend on the case. These build it.
namespace tilecalc::plugin {

/// How many tensors each port has.
struct PortSizes {
  std::vector<size_t> inputs;
  std::vector<size_t> outputs;

  auto operator<=>(const PortSizes&) const = default;
};

/// Gives each port one tensor, as `tilecalc ops` shows it.
PortSizes single_tensors(const Ports& ports);

/// Counts the tensors that the case in `object` gives each port. It throws an error for a name that is not declared.
PortSizes sizes_in(const json::Node& object, const Ports& ports, const std::vector<Attribute>& attributes);

/// Gives an operator that has no definition the ports and attributes that this case names.
OperatorDescription defined_by(const json::Node& object, const OperatorDescription& op);

/// Does the same for a case that is `by_position`, and so sets aside whatever the operator declares.
OperatorDescription redefined_by(const json::Node& object, const OperatorDescription& op);

/// The signature points into `ports` and `attributes`, and into `texts`, where this puts its help.
Signature signature_of(const Ports& ports, const PortSizes& sizes, const std::vector<Attribute>& attributes,
                       std::deque<std::string>& texts);

}  // namespace tilecalc::plugin
