#pragma once

#include <map>
#include <string>

#include "lib/plugin/client/plugin.h"

namespace tilecalc {

/// Keeps plugins loaded from one command line to the next, if that asks for the same ones in the same way, and no
/// source has changed.
class KeptPlugins {
 public:
  /// Does what `load_plugin` does.
  void load(const std::string& path, const PluginOptions& options, Catalogue& operators);

  /// Each command line ends with one of these. Its catalogue has what was built meanwhile. After an error nothing is
  /// kept, since a catalogue remembers a build that has failed.
  void keep(const Catalogue& operators);
  void forget() { *this = {}; }

 private:
  std::string loads_;  // describes those of this command line so far
  std::map<std::string, Catalogue> after_loads_;
};

}  // namespace tilecalc
