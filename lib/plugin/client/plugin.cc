#include "lib/plugin/client/plugin.h"

#include <filesystem>

#include "lib/base/files/file.h"
#include "lib/plugin/client/plugin_operator.h"

namespace tilecalc {
namespace {

void add_operators(const std::string& path, Seconds timeout, Catalogue& operators) {
  const auto loaded = std::make_shared<plugin::LoadedPlugin>(path, timeout);
  for (const plugin::OperatorDescription& description : loaded->description.operators) {
    const auto* rival = dynamic_cast<const plugin::PluginOperator*>(operators.find(description.name));
    if (std::error_code ignored; rival != nullptr && rival->name == description.name &&
                                 !std::filesystem::equivalent(rival->path(), path, ignored)) {
      fail("{} has the operator {} too; give one of the two", printable(rival->path()), rival->name);
    }
    operators.add(std::make_shared<plugin::PluginOperator>(loaded, description));
  }
}

}  // namespace

void load_plugin(const std::string& path, Seconds timeout, Catalogue& operators) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    fail("{} is a folder; `tilecalc build {} -o FILE.so` makes a plugin of it", printable(path),
         printable(shell_quoted(path)));
  }
  InputFile::open_regular(path);
  Catalogue extended = operators;
  try {
    add_operators(path, timeout, extended);
  } catch (const Error& error) {
    fail("{}: {}", printable(path), error.what());
  }
  operators = std::move(extended);
}

Catalogue operators_of_plugin(const std::string& path) {
  Catalogue operators;
  add_operators(path, kDefaultTimeout, operators);
  return operators;
}

}  // namespace tilecalc
