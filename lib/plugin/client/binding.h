#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lib/model/operator.h"
#include "lib/plugin/client/declaration.h"

namespace tilecalc::plugin {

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
