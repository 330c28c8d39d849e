#include "app/common/interruption.h"
#include "app/common/shared_flags.h"
#include "app/common/source_flags.h"
#include "lib/base/files/file.h"
#include "lib/base/files/output_file.h"
#include "lib/base/json/write.h"
#include "lib/formats/platforms/parts.h"
#include "lib/plugin/client/build/build.h"
#include "lib/plugin/client/plugin.h"

namespace tilecalc::app {
namespace {

struct Options {
  BuildOptions build;
  std::string output;
  int threads = Threads::available();
  bool json = false;
};

/// Refuses the name of a source file, so that a mistyped `-o` cannot overwrite one.
std::string read_plugin_path(std::string_view text) {
  std::string path = read_output_path(text, "my_op.so");
  if (std::ranges::count(Names{".cpp", ".cc", ".cxx", ".c", ".h", ".hpp"}, extension_of(path)) > 0) {
    fail("this is the name of a source, which would be replaced");
  }
  return path;
}

Soc read_soc(std::string_view text) {
  if (const auto soc = find_family(text)) return *soc;
  throw Error(unknown_name("soc", text, soc_names()));
}

void add_flags(Flags& flags, Context& /*context*/, Options& options) {
  using Text = Flags::Text;
  BuildOptions& build = options.build;
  flags.arguments("SOURCES", "CANN host sources, or folders of them", build.sources);
  flags.value("-o,--output", "FILE", "The plugin to write; by default one in the cache",
              [&](Text text) { options.output = read_plugin_path(text); });
  add_source_flags(flags, build.search);
  flags.value("--soc", "SOC", "Of two tilings of one operator, take this family's; by default not Ascend950's",
              [&](Text text) { build.soc = read_soc(text); });
  add_threads_flag(flags, options.threads);
  flags.toggle("--json", "Print what was built as JSON", options.json);
}

/// After an error the output file is unchanged.
std::string build_and_describe(const Options& options, Console& console, Threads& threads) {
  const Built built = build_plugin(options.build, build_listener(console), threads);
  for (const std::string& remark : built.remarks) console.complain(remark);
  const std::vector<std::string> operators = operators_of_plugin(built.plugin);
  if (!options.output.empty()) {
    const std::string bytes = read_bytes(built.plugin);
    write_file(options.output, {std::as_bytes(std::span(bytes))});
  }
  const std::string path = options.output.empty() ? built.plugin.string() : options.output;
  const json::Object row = {{"plugin", path}, {"sources", built.sources}, {"operators", json::array_of(operators)}};
  if (options.json) return json::to_line(row) + '\n';
  return fmt::format("{}: {}, from {}\n", printable(path), join(operators, ", "), count_of(built.sources, "source"));
}

ExitCode build_sources(const Options& options, const Context& context) {
  if (options.build.sources.empty()) fail("no source is given, as in: tilecalc build op_host -o my_op.so");
  if (!options.output.empty()) require_writable(options.output);
  const Interruption interruption;  // so that the temporary files are removed
  Threads threads(options.threads, Interruption::requested);
  try {
    context.console.print(build_and_describe(options, context.console, threads));
  } catch (const BuildFailure& failure) {
    if (options.output.empty()) throw;
    fail("{}, so {} is not written", failure.what(), printable(options.output));
  } catch (const Interrupted&) {
    return ExitCode::kInterrupted;
  }
  return ExitCode::kFine;
}

}  // namespace

Action build_command(Flags& flags, Context& context) {
  return declare_command(flags, context, add_flags, build_sources);
}

}  // namespace tilecalc::app
