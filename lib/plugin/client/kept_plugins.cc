#include "lib/plugin/client/kept_plugins.h"

#include "lib/base/text.h"
#include "lib/plugin/client/build/source_watch.h"
#include "lib/plugin/client/origin.h"

namespace tilecalc {

void KeptPlugins::load(const std::string& path, const PluginOptions& options, Catalogue& operators) {
  constexpr size_t kMostKept = 16;  // each has processes of its own
  if (loads_.empty() && (have_sources_changed() || after_loads_.size() >= kMostKept)) after_loads_.clear();
  if (options.sources.coverage) return load_plugin(path, options, operators);  // its counts belong to one command

  loads_ += fmt::format("{}\n{}\n{}\n{}\n", full_path(".").string(), path, join(plugin::flags_for(options), "\n"),
                        options.sources.compile_seconds.value_or(0));
  if (const auto kept = after_loads_.find(loads_); kept != after_loads_.end()) {
    operators = kept->second;
    operators.expect_soc(std::nullopt);
    return;
  }
  watch_source(path);
  load_plugin(path, options, operators);
  after_loads_[loads_] = operators;
}

void KeptPlugins::keep(const Catalogue& operators) {
  if (!loads_.empty()) after_loads_[loads_] = operators;
  loads_.clear();
}

}  // namespace tilecalc
