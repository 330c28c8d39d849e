#include "lib/plugin/client/source_folder.h"

#include <algorithm>
#include <map>

#include "lib/plugin/client/build/build.h"
#include "lib/plugin/client/build/macros.h"
#include "lib/plugin/client/build/operator_folders.h"
#include "lib/plugin/client/plugin_operator.h"

namespace tilecalc::plugin {
namespace {

/// The sources of one `op_host`, which may hold several operators.
class Folder final : public Origin {
 public:
  Folder(Path folder, PluginOptions options, const std::string& given)
      : folder_(std::move(folder)), options_(std::move(options)) {
    summary = "from the sources in " + shown(folder_);
    loading_flags = {"--plugin", given};
    std::ranges::move(flags_for(options_), std::back_inserter(loading_flags));
  }

  bool can_build() const override { return true; }

  void build_for(Soc soc) override {
    if (const auto failure = failures_.find(soc); failure != failures_.end()) throw Error(failure->second);
    if (std::ranges::count(socs_, soc) > 0) return;
    try {
      const Built built = build(soc, options_.listener);
      std::optional<LineCounts> counts;
      if (options_.sources.coverage) counts.emplace(built.own_objects, folder_);
      plugins.push_back(std::make_shared<LoadedPlugin>(built.plugin, options_, std::move(counts)));
      socs_.push_back(soc);
    } catch (const Error& error) {
      throw Error(failures_[soc] = fmt::format("cannot build {}: {}", shown(folder_), error.what()));
    }
  }

  std::shared_ptr<Origin> with_definitions(const std::vector<std::string>& definitions) const override {
    PluginOptions options = options_;
    options.sources = tilecalc::with_definitions(options.sources, definitions);
    const auto variant = std::make_shared<Folder>(folder_, options, loading_flags.at(1));
    for (const Soc soc : socs_) variant->build_for(soc);
    return variant;
  }

  std::vector<std::string> host_folders() const override { return {folder_}; }

  void reload_if_changed(Catalogue& operators) override {
    failures_.clear();
    if (is_current()) return;
    const Catalogue old = operators;
    for (const Operator* op : old) {
      const auto* ours = dynamic_cast<const PluginOperator*>(op);
      if (ours == nullptr || &ours->origin() != this) continue;
      operators.remove(*op);
      operators.add(unbuilt(std::string(op->name)));
    }
    plugins.clear();
    socs_.clear();
  }

  UnbuiltOperator unbuilt(const std::string& name) {
    return {.name = name,
            .summary = summary,
            .build = [self = std::static_pointer_cast<Folder>(shared_from_this()), name](std::optional<Soc> soc) {
              return self->operator_named(name, soc);
            }};
  }

 private:
  Built build(Soc soc, const BuildListener& listener) const {
    Threads threads(Threads::available());
    return build_plugin({.sources = {folder_}, .search = options_.sources, .soc = soc}, listener, threads);
  }

  /// A failure is kept quiet here, and told when the operator is next named.
  bool is_current() const {
    const auto ignore = [](std::string_view /*text*/) {};
    try {
      for (size_t index = 0; index < socs_.size(); ++index) {
        const Path plugin = build(socs_[index], {ignore, ignore, options_.listener.progress}).plugin;
        if (InputFile::open_regular(plugin).version() != plugins[index]->version) return false;
      }
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  std::shared_ptr<const Operator> operator_named(const std::string& name, std::optional<Soc> soc) {
    failures_.clear();
    if (plugins.empty()) build_for(soc && has_parts(*soc) ? *soc : Soc::kAscend910B);
    const std::shared_ptr<LoadedPlugin> plugin = plugins.front();
    const auto& built = plugin->description.operators;
    const auto op = std::ranges::find(built, fold_name(name), [](const auto& each) { return fold_name(each.name); });
    if (op == built.end()) {
      fail("{} registers no tiling function for {}, by IMPL_OP_OPTILING or by an OP_ADD with SetTiling", shown(folder_),
           name);
    }
    return std::make_shared<PluginOperator>(shared_from_this(), plugin, *op);
  }

  Path folder_;
  PluginOptions options_;
  std::vector<Soc> socs_;  // for which each of the plugins was built
  std::map<Soc, std::string> failures_;
};

/// Returns where another plugin has an operator of this name from, or nothing.
std::string rival_of(const std::string& name, const std::string& summary, const Catalogue& operators) {
  std::string_view rival;
  if (const auto index = index_of(operators.unbuilt(), name)) rival = operators.unbuilt()[*index].summary;
  for (const Operator* op : operators) {
    if (op->name == name && dynamic_cast<const PluginOperator*>(op) != nullptr) rival = op->summary;
  }
  return std::string(rival != summary ? rival : "");
}

UnbuiltOperator with_remark(UnbuiltOperator op, const std::string& text, const BuildListener& listener) {
  op.build = [=, build = op.build](std::optional<Soc> soc) {
    listener.remark(text + "; the first is taken");
    return build(soc);
  };
  return op;
}

/// In a repository, a name may have several folders. That concerns only the cases that need it.
UnbuiltOperator with_choice_told(UnbuiltOperator op, const FoundOperator& found, const BuildListener& listener) {
  if (found.others.empty()) return op;
  const std::string text =
      fmt::format("{} is in {} and in {}", found.name, shown(found.folder), join(found.others, ", ", shown));
  if (!found.is_tied) return with_remark(std::move(op), text, listener);
  op.build = [text](std::optional<Soc> /*soc*/) -> std::shared_ptr<const Operator> {
    fail("{}; give --plugin the folder of one", text);
  };
  return op;
}

}  // namespace

void add_source_folder(const std::string& folder, const PluginOptions& options, Catalogue& operators) {
  std::map<Path, std::shared_ptr<Folder>> origins;
  const auto origin_of = [&](const Path& sources) {
    std::shared_ptr<Folder>& origin = origins[sources];
    if (!origin) origin = std::make_shared<Folder>(sources, options, folder);
    return origin;
  };
  std::vector<FoundOperator> all = operators_under(full_path(folder));
  if (all.empty()) {
    // Macros hide the names, so only a build can tell them.
    const auto origin = origin_of(full_path(folder));
    origin->build_for(Soc::kAscend910B);
    for (const OperatorDescription& op : origin->plugins.front()->description.operators) {
      all.push_back({.name = op.name, .folder = full_path(folder)});
    }
    if (all.empty()) fail("no tiling function is registered, by IMPL_OP_OPTILING or by an OP_ADD with SetTiling");
  }
  const bool is_repository = std::ranges::count(all, all.front().folder, &FoundOperator::folder) < std::ssize(all);
  for (const FoundOperator& found : all) {
    const auto origin = origin_of(found.folder);
    const std::string rival = rival_of(found.name, origin->summary, operators);
    if (rival.empty()) {
      operators.add(with_choice_told(origin->unbuilt(found.name), found, options.listener));
    } else if (!is_repository) {
      fail("there is an operator {} {} too; give one of the two", found.name, rival);
    } else if (const auto index = index_of(operators.unbuilt(), found.name)) {
      // Repositories share examples and copies of each other's operators, which concerns only the cases that need one.
      const std::string text =
          fmt::format("there is an operator {} {}, and one in {}", found.name, rival, shown(found.folder));
      operators.add(with_remark(operators.unbuilt()[*index], text, options.listener));
    }
  }
}

}  // namespace tilecalc::plugin
