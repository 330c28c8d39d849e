#pragma once

#include <compare>
#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "lib/base/json/node.h"
#include "lib/plugin/client/description.h"

// A signature has a parameter for each tensor, and a case of a plugin's operator decides how many there are.
namespace tilecalc::plugin {

/// How many tensors each port has.
struct PortSizes {
  std::vector<size_t> inputs;
  std::vector<size_t> outputs;

  auto operator<=>(const PortSizes&) const = default;
};

/// One for each port, as `ops` shows them.
PortSizes single_tensors(const Ports& ports);

/// It fails for a name that is not declared.
PortSizes sizes_in(const json::Node& object, const Ports& ports, const std::vector<Attribute>& attributes);

/// For an operator without a definition: the ports and attributes that this case gives it.
OperatorDescription defined_by(const json::Node& object, const OperatorDescription& op);

/// It refers to the arguments. Its help is put in `texts`.
Signature signature_of(const Ports& ports, const PortSizes& sizes, const std::vector<Attribute>& attributes,
                       std::deque<std::string>& texts);

}  // namespace tilecalc::plugin
