#include <algorithm>

#include "app/commands.h"
#include "app/common/catalogue.h"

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
  std::string errors;  // last, where the eye falls
  for (const Collection::Skipped& skipped : collection.skipped()) {
    count += skipped.count;
    (skipped.is_unreadable ? errors : causes) += skipped_text(skipped);
  }
  return fmt::format("{} from {}; {} skipped{}\n{}", count_of(collection.cases(), "case"),
                     count_of(collection.records(), "row"), count, count > 0 ? ":" : "", causes + errors);
}

}  // namespace

ExitCode import_command(const CaseOptions& options, std::optional<ImportSource> source, Console& console) {
  if (options.arguments.empty()) fail("no file is given: name one, or - for standard input; see --help");
  const std::optional<Profile>& platform = options.overrides.platform;
  Collection collection(known_operators(), platform ? &*platform : nullptr);
  bool is_readable = true;
  for (const std::string& path : options.arguments) {
    try {
      import_file(path, source, collection);
    } catch (const Error& error) {
      console.complain(error.what());
      is_readable = false;
    }
  }
  collection.finish([&](const std::string& line) { console.print(line + '\n'); });
  if (is_readable || collection.records() > 0) console.note(summary_of(collection));
  is_readable = is_readable && std::ranges::none_of(collection.skipped(), &Collection::Skipped::is_unreadable);
  return is_readable && collection.cases() > 0 ? ExitCode::kFine : ExitCode::kError;
}

}  // namespace tilecalc::app
