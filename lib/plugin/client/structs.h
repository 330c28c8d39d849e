#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "lib/model/plugin_operator.h"
#include "lib/plugin/client/description.h"

namespace tilecalc::plugin {

/// A plugin's tiling structs, each as a strategy with a layout, and its lists of template parameters.
class Structs {
 public:
  using Struct = PluginOperator::Struct;

  explicit Structs(const Description& description);
  Structs(const Structs&) = delete;
  Structs& operator=(const Structs&) = delete;

  /// From 1, as a tiling names it. Any other number gives the raw one.
  Struct numbered(uint64_t number) const;

  /// Those that an operator may use, as far as its registrations tell; at least the raw one.
  std::vector<const Strategy*> strategies_of(std::string_view op) const;

  std::optional<Struct> find(std::string_view op, std::optional<uint64_t> key, std::optional<size_t> size) const;

  /// `values` are what the source packed with that list, which counts from 1.
  std::vector<TemplateArgument> name_values(uint64_t list_number, std::span<const uint64_t> values) const;
  std::vector<TemplateArgument> unpack(std::string_view op, uint64_t key) const;

  /// Adds parts of results that have every key of `tiling_data` and `explain` between them.
  void add_result_keys(std::vector<json::Value>& specimens) const;

 private:
  std::optional<Struct> labelled(std::string_view text) const;
  std::vector<Struct> candidates_for(std::string_view op) const;

  const Description& description_;
  std::deque<Strategy> strategies_;  // one for each name
  std::deque<std::string> summaries_;
  std::vector<Struct> structs_;  // the raw one, and then the description's
};

}  // namespace tilecalc::plugin
