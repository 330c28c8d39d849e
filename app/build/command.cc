#include "app/commands.h"
#include "app/common/interruption.h"
#include "lib/base/error.h"
#include "lib/base/json/write.h"

namespace tilecalc::app {

ExitCode build_command(const CaseOptions& options, const BuildOptions& build, Console& console) {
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

}  // namespace tilecalc::app
