#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "lib/plugin/client/fitting.h"
#include "lib/plugin/client/origin.h"

namespace tilecalc::plugin {

/// An operator whose code runs in a plugin's worker. Its strategies are the names of its tiling structs.
class PluginOperator final : public Operator {
 public:
  /// Without `sizes`, each dynamic input or output has one tensor, as `tilecalc ops` shows it.
  PluginOperator(std::shared_ptr<Origin> origin, std::shared_ptr<LoadedPlugin> plugin, OperatorDescription description,
                 const std::optional<PortSizes>& sizes = std::nullopt);

  const Origin& origin() const { return *origin_; }

  /// Returns true if its own plugin has a tiling for this family, and the definition ships it there.
  bool serves(Soc soc) const;

  void reload_if_changed(Catalogue& operators) const override;
  bool has_unbuilt_code() const override;
  std::vector<Macro> macros() const override;
  std::shared_ptr<const Operator> with_definitions(const std::vector<std::string>& definitions) const override;
  const Operator& fitted_to(const json::Node& object) const override;
  void complete_shorthand(Case& request) const override;
  Result tile(const Case& request) const override;
  size_t tile_batch(std::span<const Case> requests, std::span<Result> results) const override;
  void audit(const Case& request, const Plan& plan, std::span<const Output> outputs, Warnings& warnings) const override;
  std::set<Hazard> take_failures() const override;
  void require_coverage() const override;
  std::vector<FileCoverage> coverage() const override;
  Outline outline(const Case& request, const Result& result) const override;
  std::vector<TemplateArgument> template_arguments(uint64_t key) const override {
    return plugin_->structs.unpack(name, key);
  }
  TilingStruct struct_for(std::optional<uint64_t> key, std::optional<size_t> size, const Plan* expected,
                          std::vector<std::string>& notes) const override;
  std::vector<json::Value> result_keys() const override;
  void require_kernel() const override;
  Execution execute(const Case& request, const Result& result, GlobalMemory& memory, Threads& threads,
                    Records records) const override;
  std::optional<Execution> execute_dry(const Case& request, const Result& result, Threads& threads,
                                       Timing timing) const override;
  ValueRange input_range(const Case& request, size_t input) const override;

 private:
  const Slots& slots_for(const Case& request) const { return slots_.at(static_cast<size_t>(request.platform.soc)); }
  const std::string& path() const { return plugin_->path; }
  std::optional<Execution> launch(const Case& request, const Result& result, GlobalMemory* memory, Threads& threads,
                                  Timing timing) const;

  /// Returns the operator whose plugin serves the case's chip, which is this one unless the origin has a better.
  const PluginOperator& for_chip_of(const Case& request) const;
  std::unique_ptr<PluginOperator> twin_in(const std::shared_ptr<Origin>& origin,
                                          const std::shared_ptr<LoadedPlugin>& plugin) const;

  std::shared_ptr<Origin> origin_;
  std::shared_ptr<LoadedPlugin> plugin_;
  OperatorDescription description_;
  std::optional<PortSizes> sizes_;
  Declaration declaration_;
  std::deque<std::string> texts_;  // the strings that the `OperatorFacts` point to
  std::vector<Slots> slots_;       // by soc

  /// Caches what `fitted_to` returns, by `signature_key` and the counts of tensors.
  mutable std::map<std::pair<std::string, PortSizes>, std::unique_ptr<PluginOperator>> fitted_;
  mutable std::map<Soc, std::unique_ptr<PluginOperator>> twins_;  // null where this one is the best
};

}  // namespace tilecalc::plugin
