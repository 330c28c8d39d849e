#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "lib/model/operator.h"
#include "lib/plugin/client/description.h"

namespace tilecalc::plugin {

/// A plugin's tiling structs, each as a strategy with a layout, and its lists of template parameters.
class Structs {
 public:
  explicit Structs(const Description& description);
  Structs(const Structs&) = delete;
  Structs& operator=(const Structs&) = delete;

  /// Returns the struct that a tiling names, counting from 1. Any other number gives the "raw" struct, without fields.
  TilingStruct numbered(uint64_t number) const;

  /// Returns the struct of some tiling data. That is the one which the tiling names, unless the data shows it to be
  /// only the first piece of another.
  TilingStruct of_data(std::string_view op, uint64_t key, uint64_t number, std::span<const std::byte> data) const;

  /// Returns the structs that an operator may use, as far as its registrations tell, or else the raw one.
  std::vector<const Strategy*> strategies_of(std::string_view op) const;

  /// Returns the struct that is registered for the key, or else the only candidate, or the only one of that size.
  std::optional<TilingStruct> find(std::string_view op, std::optional<uint64_t> key, std::optional<size_t> size) const;

  /// Names the `values` that the source packed into a key. `list_number` counts the key lists from 1.
  std::vector<TemplateArgument> name_values(uint64_t list_number, std::span<const uint64_t> values) const;
  std::vector<TemplateArgument> unpack(std::string_view op, uint64_t key) const;

  /// Returns the parameters that the operator packs into its key, or null if it packs none or they are not known.
  const std::vector<KeyParameter>* key_parameters(std::string_view op) const;

  /// Returns the classes of the macros that are registered for an operator, the one for this key first.
  std::vector<const StructDescription*> registered_classes(std::string_view op, uint64_t key) const;

  /// Returns specimens of results, which between them have every key of `tiling_data` and of `explain.key`.
  std::vector<json::Value> result_keys() const;

 private:
  std::optional<TilingStruct> labelled(std::string_view text) const;
  std::optional<TilingStruct> registered_for(std::string_view op, uint64_t key) const;
  std::vector<TilingStruct> candidates_for(std::string_view op) const;

  const Description& description_;
  std::deque<Strategy> strategies_;  // one for each name
  std::deque<std::string> summaries_;
  std::vector<TilingStruct> structs_;  // the raw one, and then the description's
};

}  // namespace tilecalc::plugin
