#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/base/json/node.h"
#include "lib/model/soc.h"

namespace tilecalc {

/// The platform that a unit test has faked for one call.
class FakedPlatform {
 public:
  /// The call's `platform` has the keys of CANN's `.ini`, each as SECTION.KEY. `usual_soc` is the family for which the
  /// test is built. Throws `NoCase` if the test names a family that has no built-in part.
  FakedPlatform(const json::Node& call, Soc usual_soc);

  Soc soc() const { return soc_; }

  /// Without one, CANN gives 2^32 - 1 as the size of the system's workspace.
  bool has_architecture() const { return is_for_built_chip_ || architecture_soc(); }

  /// Returns a profile under which tiling is offered what the test offers. Throws `NoCase` if there is none.
  json::Value profile(std::vector<std::string>& notes) const;

 private:
  std::string text(std::string_view key) const;
  std::optional<Soc> architecture_soc() const;

  json::Node resources_;
  bool is_for_built_chip_;
  Soc soc_;
};

}  // namespace tilecalc
