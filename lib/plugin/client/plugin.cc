#include "lib/plugin/client/plugin.h"

#include <algorithm>
#include <filesystem>

#include "lib/plugin/client/build/macros.h"
#include "lib/plugin/client/plugin_operator.h"
#include "lib/plugin/client/source_folder.h"

namespace tilecalc {
namespace {

using plugin::LoadedPlugin;
using plugin::PluginOperator;
using Plugins = std::vector<std::shared_ptr<LoadedPlugin>>;

class Files final : public plugin::Origin {
 public:
  explicit Files(Plugins files) {
    plugins = std::move(files);
    summary = "from the plugin " + join(plugins, " and ", [](const auto& each) { return printable(each->path); });
    for (const auto& each : plugins) loading_flags.insert(loading_flags.end(), {"--plugin", each->path});
    std::ranges::move(plugin::flags_for(plugins.back()->options), std::back_inserter(loading_flags));
  }

  std::shared_ptr<Origin> with_definitions(const std::vector<std::string>& definitions) const override {
    Plugins variants;
    for (const auto& each : plugins) {
      PluginOptions options = each->options;
      options.sources = tilecalc::with_definitions(options.sources, definitions);
      variants.push_back(std::make_shared<LoadedPlugin>(each->path, options));
    }
    return std::make_shared<Files>(variants);
  }

  void reload_if_changed(Catalogue& operators) override {
    const auto is_current = [](const auto& each) {
      return InputFile::open_regular(each->path).version() == each->version;
    };
    if (std::ranges::all_of(plugins, is_current)) return;
    Catalogue renewed = operators;
    for (const Operator* op : operators) {
      const auto* sibling = dynamic_cast<const PluginOperator*>(op);
      if (sibling != nullptr && std::ranges::find_first_of(plugins, sibling->origin().plugins) != plugins.end()) {
        renewed.remove(*op);
      }
    }
    for (const auto& each : plugins) load_plugin(each->path, each->options, renewed);
    operators = std::move(renewed);
  }
};

/// Returns a family that both files have the operator for.
std::optional<Soc> shared_soc(const Plugins& pair, std::string_view name) {
  const auto origin = std::make_shared<Files>(pair);
  const PluginOperator first(origin, pair.front(), *pair.front()->find(name));
  const PluginOperator second(origin, pair.back(), *pair.back()->find(name));
  for (size_t index = 0; index < soc_names().size(); ++index) {
    if (const auto soc = static_cast<Soc>(index); first.serves(soc) && second.serves(soc)) return soc;
  }
  return std::nullopt;
}

/// Returns the files that the catalogue has for this operator already. They may stay if they are for other chips.
Plugins partners_of(const std::shared_ptr<LoadedPlugin>& file, std::string_view name, const Catalogue& operators) {
  if (const auto unbuilt = index_of(operators.unbuilt(), name)) {
    fail("there is an operator {} {} too; give one of the two", name, operators.unbuilt()[*unbuilt].summary);
  }
  const auto namesake = std::ranges::find(operators, name, &Operator::name);
  const auto* rival = namesake != operators.end() ? dynamic_cast<const PluginOperator*>(*namesake) : nullptr;
  Plugins partners = rival != nullptr && !rival->origin().can_build() ? rival->origin().plugins : Plugins();
  std::erase_if(partners, [&](const auto& other) {
    std::error_code ignored;
    return std::filesystem::equivalent(other->path, file->path, ignored);
  });
  for (const auto& other : partners) {
    if (const auto soc = shared_soc({other, file}, name)) {
      fail("{} has the operator {} too, and both are for {}; give one of the two", printable(other->path), name, *soc);
    }
  }
  return partners;
}

void add_operators(const std::string& path, const PluginOptions& options, Catalogue& operators) {
  const auto loaded = std::make_shared<LoadedPlugin>(path, options);
  for (const plugin::OperatorDescription& description : loaded->description.operators) {
    Plugins files = partners_of(loaded, description.name, operators);
    files.push_back(loaded);
    const auto first = files.front();
    operators.add(
        std::make_shared<PluginOperator>(std::make_shared<Files>(files), first, *first->find(description.name)));
  }
}

}  // namespace

std::vector<std::string> plugin::flags_for(const PluginOptions& options) {
  const SourceOptions& sources = options.sources;
  std::vector<std::string> flags;
  for (const std::string& tree : sources.with) flags.insert(flags.end(), {"--with", tree});
  for (const std::string& headers : sources.include_folders) flags.insert(flags.end(), {"-I", headers});
  for (const std::string& definition : sources.definitions) flags.insert(flags.end(), {"-D", definition});
  if (!sources.kernel.empty()) flags.insert(flags.end(), {"--kernel", sources.kernel});
  if (!options.has_auto_sync) flags.emplace_back("--no-auto-sync");
  if (options.timeout != kDefaultTimeout) {
    flags.insert(flags.end(), {"--timeout", fmt::format("{}", options.timeout.count())});
  }
  return flags;
}

void load_plugin(const std::string& path, const PluginOptions& options, Catalogue& operators) {
  std::error_code ignored;
  const bool is_folder = std::filesystem::is_directory(path, ignored);
  if (!is_folder) InputFile::open_regular(path);
  Catalogue extended = operators;
  try {
    if (is_folder) {
      plugin::add_source_folder(path, options, extended);
    } else {
      add_operators(path, options, extended);
    }
  } catch (const Error& error) {
    fail("{}: {}", printable(path), error.what());
  }
  operators = std::move(extended);
}

std::vector<std::string> operators_of_plugin(const std::string& path) {
  Catalogue operators;
  try {
    add_operators(path, {}, operators);
  } catch (const Error& error) {
    throw BuildFailure(error.what());
  }
  const Names names = operators.names();
  if (names.empty()) {
    throw BuildFailure("no tiling function is registered, by IMPL_OP_OPTILING or by an OP_ADD with SetTiling");
  }
  return {names.begin(), names.end()};
}

}  // namespace tilecalc
