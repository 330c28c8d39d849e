#include "app/common/catalogue.h"

#include <algorithm>
#include <deque>
#include <filesystem>

#include "lib/base/error.h"
#include "lib/base/files/file.h"
#include "lib/plugin/client/plugin.h"
#include "ops/operators.h"

namespace tilecalc::app {
namespace {

struct Loaded {
  Loaded(const std::string& file, std::chrono::duration<double> timeout) : path(file), plugin(file, timeout) {}

  std::string path;
  Plugin plugin;
};

struct Catalogue {
  std::deque<Loaded> plugins;
  std::vector<const Operator*> operators{built_in_operators().begin(), built_in_operators().end()};
};

Catalogue& catalogue() {
  static Catalogue instance;
  return instance;
}

void require_no_rival(const Operator* known, const std::string& path) {
  for (const Loaded& earlier : catalogue().plugins) {
    std::error_code ignored;
    if (std::ranges::count(earlier.plugin.operators(), known) > 0 &&
        !std::filesystem::equivalent(earlier.path, path, ignored)) {
      fail("{} has the operator {} too; give one of the two", printable(earlier.path), known->name);
    }
  }
}

}  // namespace

Operators known_operators() { return catalogue().operators; }

void load_plugin(const std::string& path, std::chrono::duration<double> timeout) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    fail("{} is a folder; `tilecalc build {} -o FILE.so` makes a plugin of it", printable(path),
         printable(shell_quoted(path)));
  }
  InputFile::open_regular(path);
  std::vector<const Operator*> operators = catalogue().operators;
  try {
    for (const Operator* op : catalogue().plugins.emplace_back(path, timeout).plugin.operators()) {
      const auto known = std::ranges::find(operators, op->name, &Operator::name);
      if (known == operators.end()) {
        operators.push_back(op);
      } else {
        require_no_rival(std::exchange(*known, op), path);
      }
    }
  } catch (const Error& error) {
    fail("{}: {}", printable(path), error.what());
  }
  catalogue().operators = std::move(operators);
}

std::vector<Hazard> take_host_failures() {
  std::vector<Hazard> failures;
  for (Loaded& loaded : catalogue().plugins) {
    std::ranges::copy(loaded.plugin.take_failures(), std::back_inserter(failures));
  }
  return failures;
}

}  // namespace tilecalc::app
