#pragma once

#include <optional>
#include <vector>

#include "lib/model/operator.h"
#include "lib/plugin/client/description.h"

namespace tilecalc::plugin {

/// The ports that one family of chips has.
struct Variant {
  Ports ports;
  size_t columns = 1;
  bool is_shipped = true;
  const LeftOut* left_out = nullptr;
};

/// An operator's ports on every chip, from its definition and its configs.
class Declaration {
 public:
  explicit Declaration(const OperatorDescription& op);

  /// Each port that any chip has. It is required if every chip requires it, and a list if it is one on any.
  const Ports& all_ports() const { return all_ports_; }

  const Variant& on(Soc soc) const { return variants_.at(static_cast<size_t>(soc)); }

  /// That of the first config that was built.
  Soc home() const { return home_; }

 private:
  Ports all_ports_;
  std::vector<Variant> variants_;
  Soc home_ = Soc::kAscend910B;
};

/// A chip's port, and where its tensors are among those of a case.
struct Slot {
  const Port* port;
  size_t first = 0;
  size_t count = 0;  // an optional input has 1 even if the case leaves it out
};

/// A chip's ports, laid over one signature.
struct Slots {
  Slots(const Variant& chip, const Signature& signature);

  const Variant& variant;
  std::vector<Slot> inputs;
  std::vector<Slot> outputs;
};

/// What the plugin's code is given for each tensor of a case, and starts each output with.
struct Binding {
  std::vector<TensorType> inputs;
  std::vector<TensorType> outputs;
  std::optional<size_t> first_input;  // that is present
};

/// Chooses the column, or says why the case does not suit the definition.
std::optional<Message> bind(const Case& request, const Slots& slots, Binding& binding);

}  // namespace tilecalc::plugin
