#include <algorithm>

#include "app/common/imports.h"
#include "app/common/shared_flags.h"

namespace tilecalc::app {
namespace {

std::string skipped_text(const Collection::Skipped& skipped) {
  return fmt::format("{:>7} {}{}{}{} ({} {}:{})\n", skipped.count, printable(skipped.kernel),
                     skipped.kernel.empty() ? "" : ": ", skipped.is_unreadable ? "unreadable: " : "", skipped.cause,
                     skipped.count == 1 ? "at" : "first at", skipped.first.file, skipped.first.line);
}

std::string summary_of(const Collection& collection) {
  int64_t count = 0;
  std::string causes;
  std::string errors;  // printed last, where they are most likely to be seen
  for (const Collection::Skipped& skipped : collection.skipped()) {
    count += skipped.count;
    (skipped.is_unreadable ? errors : causes) += skipped_text(skipped);
  }
  return fmt::format("{} from {}; {} skipped{}\n{}", count_of(collection.cases(), "case"),
                     count_of(collection.records(), "row"), count, count > 0 ? ":" : "", causes + errors);
}

struct Options {
  CaseOptions cases;
  std::optional<ImportSource> source;  // if absent, the first lines of each file tell its kind
  bool multi_core = false;
};

ExitCode import_files(const Options& options, const Context& context) {
  Console& console = context.console;
  if (options.cases.arguments.empty()) fail("no file is given: name one, or - for standard input; see --help");
  const std::optional<Profile>& platform = options.cases.overrides.platform;
  Collection collection(context.operators, platform ? &*platform : nullptr,
                        options.multi_core ? Collection::Mode::kMultiCore : Collection::Mode::kPlain);
  bool is_readable = true;
  for (const std::string& path : options.cases.arguments) {
    if (!import_argument(path, options.source, platform, context, collection)) is_readable = false;
  }
  collection.finish([&](const std::string& line, const Collection::Entry& /*entry*/) { console.print(line + '\n'); });
  if (is_readable || collection.records() > 0) console.note(summary_of(collection));
  is_readable = is_readable && std::ranges::none_of(collection.skipped(), &Collection::Skipped::is_unreadable);
  return is_readable && collection.cases() > 0 ? ExitCode::kFine : ExitCode::kError;
}

void add_flags(Flags& flags, Context& context, Options& options) {
  flags.arguments("FILES",
                  "TTK or profiler CSV, msOpST or ATK JSON, logs, unit tests, folders, or - for standard input",
                  options.cases.arguments);
  add_from_flag(flags, options.source);
  add_platform_flag(flags, "The platform that the files were recorded on; their keys then become expect", context,
                    options.cases);
  flags.toggle("--multi-core", "Set multi_core=true on each matrix product", options.multi_core);
  flags.toggle("--json", "Changes nothing: the cases are JSON Lines", options.cases.json);
}

}  // namespace

Action import_command(Flags& flags, Context& context) {
  return declare_command(flags, context, add_flags, import_files);
}

}  // namespace tilecalc::app
