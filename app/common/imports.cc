#include "app/common/imports.h"

#include <filesystem>
#include <map>

#include "lib/formats/import/folder.h"
#include "lib/formats/import/unit_test.h"

namespace tilecalc::app {
namespace {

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
bool import_file_or_folder(const std::string& path, std::optional<ImportSource> source, Collection& collection,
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

std::optional<Soc> soc_for_tests(const std::optional<Profile>& profile) {
  if (!profile) return std::nullopt;
  const std::optional<Soc> soc = soc_of(*profile);
  if (!soc || !has_parts(*soc)) fail("for a unit test, -p must name a built-in part or family");
  return soc;
}

}  // namespace

void add_from_flag(Flags& flags, std::optional<ImportSource>& source) {
  flags.choice("--from", import_source_names(), "The kind of the files; by default their first lines tell", source);
}

bool import_argument(const std::string& path, std::optional<ImportSource> source,
                     const std::optional<Profile>& platform, const Context& context, Collection& collection) {
  bool is_readable = true;
  const auto attempt = [&](const auto& read) {
    try {
      read();
    } catch (const Error& error) {
      context.console.complain(error.what());
      is_readable = false;
    }
  };
  attempt([&] {
    const std::vector<std::string> tests = unit_tests_of(path, source);
    if (tests.empty() && !import_file_or_folder(path, source, collection, context.console)) is_readable = false;
    for (const std::string& test : tests) {
      attempt([&] { context.import_unit_test(test, soc_for_tests(platform), collection); });
    }
  });
  return is_readable;
}

}  // namespace tilecalc::app
