#pragma once

#include <optional>
#include <vector>

#include "lib/model/operator.h"
#include "lib/plugin/client/description.h"

namespace tilecalc::plugin {

/// An operator's ports on one family of chips.
struct Variant {
  Ports ports;
  size_t columns = 1;                 // how many combinations of types the definition allows
  bool is_shipped = true;             // false if the definition has no `AddConfig` for this family
  const LeftOut* left_out = nullptr;  // set if `build` left out this family's sources
};

/// An operator's ports on every chip, from its definition and its configs.
class Declaration {
 public:
  explicit Declaration(const OperatorDescription& op);

  /// Returns each port that any chip has. It is required if every chip requires it, and a list if it is one on any.
  const Ports& all_ports() const { return all_ports_; }

  const Variant& on(Soc soc) const { return variants_.at(static_cast<size_t>(soc)); }

  /// Returns the family of the first config whose sources were built. It is the default for a case.
  Soc home() const { return home_; }

 private:
  Ports all_ports_;
  std::vector<Variant> variants_;
  Soc home_ = Soc::kAscend910B;
};

/// A port, and the range of its tensors among the inputs or outputs of a case.
struct Slot {
  const Port* port;
  size_t first = 0;
  size_t count = 0;  // an optional input has 1 even if the case leaves it out
};

/// Maps the ports of one family of chips to the parameters of one signature.
struct Slots {
  Slots(const Variant& chip, const Signature& signature);

  const Variant& variant;
  std::vector<Slot> inputs;
  std::vector<Slot> outputs;
};

/// The type, shape and format that the plugin's code is given for each input, and that each output starts with.
struct Binding {
  std::vector<TensorType> inputs;  // an absent one has only a type and a format
  std::vector<TensorType> outputs;
  std::optional<size_t> first_input;  // the first input that the case gives
};

/// Fills in `binding` from the first column that fits the case's types and has the most of its formats, or returns why
/// the definition refuses the case. Under `tiling_only`, it refuses only an input that this chip does not have.
std::optional<Message> bind(const Case& request, const Slots& slots, Binding& binding);

}  // namespace tilecalc::plugin
