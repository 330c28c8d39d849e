#pragma once

#include <optional>
#include <span>
#include <vector>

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

}  // namespace tilecalc::plugin
