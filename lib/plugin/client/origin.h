#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lib/base/files/file.h"
#include "lib/model/catalogue.h"
#include "lib/plugin/client/build/line_counts.h"
#include "lib/plugin/client/kernels.h"
#include "lib/plugin/client/reply.h"

namespace tilecalc::plugin {

/// A plugin file with its worker. The operators of that file share it.
struct LoadedPlugin {
  LoadedPlugin(const std::string& file, PluginOptions given, std::optional<LineCounts> line_counts = std::nullopt)
      : path(file),
        version(InputFile::open_regular(file).version()),
        options(std::move(given)),
        counts(std::move(line_counts)),
        connection(file, options.timeout, counts ? counts->folder() : Path()),
        description(read_description(connection.description())),
        structs(description),
        replies(structs, options.timeout),
        kernels(description, structs, options) {}

  const OperatorDescription* find(std::string_view name) const {
    const auto index = index_of(description.operators, name);
    return index ? &description.operators[*index] : nullptr;
  }

  std::string path;
  int64_t version;  // of the file, when it was loaded
  PluginOptions options;
  std::optional<LineCounts> counts;  // if it was built to count the lines that it runs
  Connection connection;
  Description description;
  Structs structs;
  ReplyReader replies;
  Kernels kernels;
  std::set<Hazard> failures;  // the crashes and timeouts since the last `take_failures`
  bool has_had_a_case = false;
};

/// Where an operator's code comes from: plugin files, or a folder of sources. An operator with a tiling for each of
/// several chips has a plugin for each.
class Origin : public std::enable_shared_from_this<Origin> {
 public:
  Origin() = default;
  Origin(const Origin&) = delete;
  Origin& operator=(const Origin&) = delete;
  virtual ~Origin() = default;

  virtual bool can_build() const { return false; }

  /// Adds this family's plugin to `plugins`, if that can be built.
  virtual void build_for(Soc /*soc*/) {}

  /// Returns the same code under further definitions, with at least one plugin. A file takes them only for its kernel.
  virtual std::shared_ptr<Origin> with_definitions(const std::vector<std::string>& definitions) const = 0;

  /// The folders of the sources that definitions can still change.
  virtual std::vector<std::string> host_folders() const { return {}; }

  /// If the code has changed on disk, puts its present operators in place of the old ones.
  virtual void reload_if_changed(Catalogue& operators) = 0;

  std::string summary;
  std::vector<std::string> loading_flags;
  std::vector<std::shared_ptr<LoadedPlugin>> plugins;
};

/// Returns the flags beside `--plugin` that give these options.
std::vector<std::string> flags_for(const PluginOptions& options);

}  // namespace tilecalc::plugin
