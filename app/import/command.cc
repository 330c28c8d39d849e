#include <algorithm>
#include <filesystem>
#include <map>

#include "app/common/shared_flags.h"
#include "lib/formats/import/folder.h"
#include "lib/formats/import/unit_test.h"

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

/// Lists the files that were not read, with one line for those of each folder.
std::string unread_text(const FolderReport& report) {
  std::map<std::string, std::vector<std::string>> by_folder;
  for (const std::filesystem::path path : report.other_files) by_folder[path.parent_path()].push_back(path.filename());
  std::string text;
  for (const auto& [folder, names] : by_folder) text += fmt::format("not read in {}: {}\n", folder, join(names, ", "));
  for (const std::string& message : report.passed_over) text += fmt::format("not read: {}\n", message);
  return text;
}

/// Returns whether all that should be read could be.
bool import_argument(const std::string& path, std::optional<ImportSource> source, Collection& collection,
                     Console& console) {
  if (std::error_code ignored; path == "-" || !std::filesystem::is_directory(path, ignored)) {
    import_file(path, source, collection);
    return true;
  }
  const int64_t before = collection.records();
  const FolderReport report = import_folder(path, source, collection);
  if (const std::string text = unread_text(report); !text.empty()) console.note(text);
  for (const std::string& error : report.errors) console.complain(error);
  if (report.errors.empty() && collection.records() == before) {
    fail("{}: no file in the folder has rows that import reads", printable(path));
  }
  return report.errors.empty();
}

/// Returns the unit tests that an argument stands for. They get run, so a folder's are taken only if asked for.
std::vector<std::string> unit_tests_of(const std::string& path, std::optional<ImportSource> source) {
  const bool is_asked_for = source == ImportSource::kUnitTest;
  std::error_code ignored;
  if (source && !is_asked_for) return {};
  if (!std::filesystem::is_directory(path, ignored)) {
    return is_asked_for || is_unit_test(path) ? std::vector{path} : std::vector<std::string>();
  }
  if (!is_asked_for) return {};
  std::vector<std::string> tests = unit_tests_in(path);
  if (tests.empty()) fail("{}: no file in the folder is a unit test of a tiling", printable(path));
  return tests;
}

std::optional<Soc> soc_of(const std::optional<Profile>& profile) {
  if (!profile) return std::nullopt;
  const std::optional<Soc> soc = profile->soc || profile->base == nullptr ? profile->soc : profile->base->soc;
  if (!soc || !has_parts(*soc)) fail("for a unit test, -p must name a built-in part or family");
  return soc;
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
  Collection collection(context.operators, platform ? &*platform : nullptr, options.multi_core);
  bool is_readable = true;
  const auto attempt = [&](const auto& read) {
    try {
      read();
    } catch (const Error& error) {
      console.complain(error.what());
      is_readable = false;
    }
  };
  for (const std::string& path : options.cases.arguments) {
    attempt([&] {
      const std::vector<std::string> tests = unit_tests_of(path, options.source);
      if (tests.empty() && !import_argument(path, options.source, collection, console)) is_readable = false;
      for (const std::string& test : tests) {
        attempt([&] { context.import_unit_test(test, soc_of(platform), collection); });
      }
    });
  }
  collection.finish([&](const std::string& line) { console.print(line + '\n'); });
  if (is_readable || collection.records() > 0) console.note(summary_of(collection));
  is_readable = is_readable && std::ranges::none_of(collection.skipped(), &Collection::Skipped::is_unreadable);
  return is_readable && collection.cases() > 0 ? ExitCode::kFine : ExitCode::kError;
}

void add_flags(Flags& flags, Context& context, Options& options) {
  flags.arguments("FILES",
                  "TTK or profiler CSV, msOpST or ATK JSON, logs, unit tests, folders, or - for standard input",
                  options.cases.arguments);
  flags.choice("--from", import_source_names(), "The kind of the files; by default their first lines tell",
               options.source);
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
