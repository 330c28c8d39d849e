#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "lib/base/files/file.h"
#include "lib/plugin/client/fitting.h"
#include "lib/plugin/client/reply.h"

namespace tilecalc::plugin {

/// A plugin file with its worker. The operators of that file share it.
struct LoadedPlugin {
  LoadedPlugin(const std::string& file, Seconds limit)
      : path(file),
        version(InputFile::open_regular(file).version()),
        timeout(limit),
        connection(file, limit),
        description(read_description(connection.description())),
        structs(description),
        replies(structs, limit) {}

  std::string path;
  int64_t version;  // of the file, when it was loaded
  Seconds timeout;
  Connection connection;
  Description description;
  Structs structs;
  ReplyReader replies;
  std::set<Hazard> failures;  // the crashes and timeouts since the last `take_failures`
};

/// An operator whose code runs in a plugin's worker. Its strategies are the names of its tiling structs.
class PluginOperator final : public Operator {
 public:
  /// Without `sizes`, each dynamic input or output has one tensor, as `tilecalc ops` shows it.
  PluginOperator(std::shared_ptr<LoadedPlugin> plugin, OperatorDescription description,
                 const std::optional<PortSizes>& sizes = std::nullopt);

  const std::string& path() const { return plugin_->path; }

  void reload_if_changed(Catalogue& operators) const override;
  const Operator& fitted_to(const json::Node& object) const override;
  void complete_shorthand(Case& request) const override;
  Result tile(const Case& request) const override;
  size_t tile_batch(std::span<const Case> requests, std::span<Result> results) const override;
  void audit(const Case& request, const Plan& plan, Warnings& warnings) const override;
  std::set<Hazard> take_failures() const override { return std::exchange(plugin_->failures, {}); }
  Outline outline(const Case& request, const Result& result) const override;
  std::vector<TemplateArgument> template_arguments(uint64_t key) const override {
    return plugin_->structs.unpack(name, key);
  }
  TilingStruct struct_for(std::optional<uint64_t> key, std::optional<size_t> size, const Plan* expected,
                          std::vector<std::string>& notes) const override;
  std::vector<json::Value> result_keys() const override;
  void require_kernel() const override { refuse_run(); }
  Execution execute(const Case& /*request*/, const Result& /*result*/, GlobalMemory& /*memory*/, Threads& /*threads*/,
                    ListTiles /*list_tiles*/) const override {
    refuse_run();
  }

 private:
  const Slots& slots_for(const Case& request) const { return slots_.at(static_cast<size_t>(request.platform.soc)); }
  [[noreturn]] void refuse_run() const;

  std::shared_ptr<LoadedPlugin> plugin_;
  OperatorDescription description_;
  Declaration declaration_;
  std::deque<std::string> texts_;  // the strings that the `OperatorFacts` point to
  std::vector<Slots> slots_;       // by soc

  /// Caches what `fitted_to` returns, by `signature_key` and the counts of tensors.
  mutable std::map<std::pair<std::string, PortSizes>, std::unique_ptr<PluginOperator>> fitted_;
};

}  // namespace tilecalc::plugin
