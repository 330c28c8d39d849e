#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/system/threads.h"
#include "lib/model/soc.h"

namespace tilecalc {

struct BuildOptions {
  std::vector<std::string> sources;  // files and folders
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;  // NAME or NAME=VALUE
  std::optional<Soc> soc;
  std::string output;
};

struct BuildListener {
  std::function<void(std::string_view)> remark;    // one sentence
  std::function<void(std::string_view)> messages;  // the compiler's own lines
};

struct Built {
  size_t sources;
  std::vector<std::string> operators;
};

/// Compiles CANN host sources into a plugin, and checks that it loads. After an error the output file is unchanged.
Built build_plugin(const BuildOptions& options, const BuildListener& listener, Threads& threads);

}  // namespace tilecalc
