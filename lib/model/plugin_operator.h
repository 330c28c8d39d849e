#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/base/json/node.h"
#include "lib/model/operator.h"

namespace tilecalc {

/// What commands ask of an operator whose code is a plugin's. Such an operator has no kernel, and its strategies are
/// the names of its tiling structs, with nothing but a name and a summary.
class PluginOperator {
 public:
  struct Struct {
    const Strategy* strategy;
    const Layout* layout;
  };

  virtual ~PluginOperator() = default;

  /// The operator with a parameter for each tensor of this case. It lives as long as the plugin.
  virtual const Operator& fitted_to(const json::Node& object) const = 0;

  /// As `Operator::tile` on the leading cases, in one exchange with the plugin's process. It returns how many it did,
  /// which is at least one. The plugin's statics persist, so calls come in order, and from one thread.
  virtual size_t tile_some(std::span<const Case> requests, std::span<Result> results) const = 0;

  /// For data that no run has named: the class that is registered for the key, or else the only struct of this size.
  /// Without a size, the only one.
  virtual std::optional<Struct> struct_for(std::optional<uint64_t> key, std::optional<size_t> size) const = 0;

  /// Empty unless the plugin has one list of template parameters for this operator.
  virtual std::vector<TemplateArgument> template_arguments(uint64_t key) const = 0;

  /// The flags that make another command know this operator.
  virtual std::vector<std::string> loading_flags() const = 0;
};

}  // namespace tilecalc
