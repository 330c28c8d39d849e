#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "app/common/console.h"
#include "app/common/flags.h"
#include "lib/model/source_options.h"

namespace tilecalc {
class Collection;
class KeptPlugins;
}  // namespace tilecalc

namespace tilecalc::app {

enum class ExitCode : uint8_t { kFine = 0, kFinding = 1, kError = 2, kInterrupted = 130 };

/// What a command works with, beside its own options.
struct Context {
  Console& console;
  Catalogue& operators;  // may gain operators while the flags are read
  WarningPolicy policy{};
  std::vector<std::string> typed_keys{};  // the result keys in the flags
  SourceOptions sources{};                // for whatever the command has to compile
  std::vector<std::string> plugin_paths{};
  /// Loads a plugin as `--plugin` does, into another catalogue.
  std::function<void(const std::string& path, Catalogue&)> load_plugin{};
  /// Compiles and runs a unit test, and adds its cases. The family is that of the calls which name none.
  std::function<void(const std::string& path, std::optional<Soc>, Collection&)> import_unit_test{};
};

/// Runs a command, once its flags have been read.
using Action = std::function<ExitCode()>;

/// `add_flags` declares flags that fill in the options, and the action passes those options to `work`.
template <class Options, class Work>
Action declare_command(Flags& flags, Context& context, void (*add_flags)(Flags&, Context&, Options&), Work work) {
  const auto options = std::make_shared<Options>();
  add_flags(flags, context, *options);
  return [options, &context, work] { return work(*options, context); };
}

// Each function declares the flags of one command and returns its action. It is defined in `app/NAME/command.cc`.
Action tile_command(Flags& flags, Context& context);
Action run_command(Flags& flags, Context& context);
Action explain_command(Flags& flags, Context& context);
Action sweep_command(Flags& flags, Context& context);
Action diff_command(Flags& flags, Context& context);
Action tune_command(Flags& flags, Context& context);
Action report_command(Flags& flags, Context& context);
Action check_command(Flags& flags, Context& context);
Action shell_command(Flags& flags, Context& context);
Action serve_command(Flags& flags, Context& context);
Action import_command(Flags& flags, Context& context);
Action decode_command(Flags& flags, Context& context);
Action build_command(Flags& flags, Context& context);
Action launch_command(Flags& flags, Context& context);
Action ops_command(Flags& flags, Context& context);
Action platforms_command(Flags& flags, Context& context);
Action completion_command(Flags& flags, Context& context);

/// Parses the arguments, which follow the program's name, and runs the command. Wrong usage throws an `Error`.
ExitCode run_command_line(const std::vector<std::string>& arguments, Catalogue& operators, Console& console,
                          KeptPlugins* kept = nullptr);

/// Runs the action, and turns whatever it throws into a message and `kError`.
ExitCode report_errors(Console& console, const Action& action);

}  // namespace tilecalc::app
