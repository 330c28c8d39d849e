#include "app/common/interruption.h"
#include "app/common/shared_flags.h"
#include "lib/base/files/file.h"
#include "lib/base/json/write.h"
#include "lib/formats/platforms/parts.h"
#include "lib/plugin/client/build/build.h"

namespace tilecalc::app {
namespace {

struct Options {
  BuildOptions build;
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
  if (const auto soc = parse_soc(text)) return *soc;
  if (const Platform* part = find_part(text)) return part->soc;
  throw Error(unknown_name("soc", text, soc_names()));
}

void add_flags(Flags& flags, Context& /*context*/, Options& options) {
  using Text = Flags::Text;
  BuildOptions& build = options.build;
  flags.arguments("SOURCES", "CANN host sources, or folders of them", build.sources);
  flags.value("-o,--output", "FILE", "The plugin to write", [&](Text text) { build.output = read_plugin_path(text); });
  flags
      .value("-I,--include", "DIR", "Look for headers here too; repeatable",
             [&](Text text) { build.include_folders.push_back(text); })
      .repeatable();
  flags
      .value("-D,--define", "NAME[=VALUE]", "Define a macro; repeatable",
             [&](Text text) {
               if (text.empty()) fail("expected the name of a macro");
               build.definitions.push_back(text);
             })
      .repeatable();
  flags.value("--soc", "SOC", "Of two tilings of one operator, take this family's; by default not Ascend950's",
              [&](Text text) { build.soc = read_soc(text); });
  add_threads_flag(flags, options.threads);
  flags.toggle("--json", "Print what was built as JSON", options.json);
}

ExitCode build_sources(const Options& options, const Context& context) {
  Console& console = context.console;
  const BuildOptions& build = options.build;
  if (build.sources.empty()) fail("no source is given, as in: tilecalc build op_host -o my_op.so");
  if (build.output.empty()) fail("name the plugin to write, as in: -o my_op.so");
  const Interruption interruption;  // so that the temporary files are removed
  Threads threads(options.threads, Interruption::requested);
  const BuildListener listener{.remark = [&](std::string_view text) { console.complain(text); },
                               .messages = [&](std::string_view text) { console.note(text); }};
  try {
    const auto [sources, operators] = build_plugin(build, listener, threads);
    const json::Object row = {{"plugin", build.output}, {"sources", sources}, {"operators", json::array_of(operators)}};
    console.print(options.json ? json::to_line(row) + '\n'
                               : fmt::format("{}: {}, from {}\n", printable(build.output), join(operators, ", "),
                                             count_of(sources, "source")));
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
