#include <algorithm>
#include <filesystem>
#include <map>

#include "app/common/html.h"
#include "app/common/imports.h"
#include "app/common/progress.h"
#include "app/common/shared_flags.h"
#include "app/common/table.h"
#include "app/report/render.h"
#include "lib/base/json/write.h"
#include "lib/formats/import/folder.h"
#include "lib/formats/import/unit_test.h"

namespace tilecalc::app {
namespace {

struct Options {
  CaseOptions cases;
  std::optional<ImportSource> source;
  bool markdown = false;
  bool skips_kernels = false;
  std::string html_path;  // empty if there is to be no page
};

/// Reads each argument as cases or as one of CANN's files, whichever it is.
class Gatherer final : public CaseSink {
 public:
  Gatherer(const Options& options, const Context& context, Progress& progress)
      : options_(options),
        context_(context),
        progress_(progress),
        collection_(context.operators, platform() ? &*platform() : nullptr, Collection::Mode::kReport) {}

  std::vector<WorkItem> gather() {
    const std::vector<std::string>& arguments = options_.cases.arguments;
    if (arguments.empty()) fail("no file is given: name a profile, cases, or - for standard input; see --help");
    progress_.reading();
    if (is_shorthand(arguments, context_.operators)) {
      read_cases(arguments, context_.operators, {}, {}, *this);
    } else {
      for (const std::string& path : arguments) read_argument(path);
    }
    workload_.add_imported(collection_);
    for (const Collection::Skipped& skipped : collection_.skipped()) {
      if (!skipped.is_unreadable) continue;
      const std::string others = skipped.count > 1 ? fmt::format(" (and {} more)", skipped.count - 1) : "";
      bad_case(skipped.first, skipped.cause + others);
    }
    return std::move(workload_).by_time();
  }

  void bad_case(const Place& place, std::string_view cause) override { bad_file(message_prefix(place).append(cause)); }

  void take(const CaseText& text) override { workload_.add_case(text); }
  void remark(std::string_view message) override { context_.console.complain(message); }
  void bad_file(std::string_view message) override {
    context_.console.complain(message);
    errors_.emplace_back(message);
  }

  const std::vector<std::string>& errors() const { return errors_; }
  bool has_imported() const { return collection_.records() > 0; }

 private:
  const std::optional<Profile>& platform() const { return options_.cases.overrides.platform; }

  void read_argument(const std::string& path) {
    std::error_code ignored;
    const bool is_folder = path != "-" && std::filesystem::is_directory(path, ignored);
    try {
      if (is_folder && !options_.source && !has_files_to_import(path)) {
        read_cases({&path, 1}, context_.operators, {}, {}, *this);
      } else if (is_folder || options_.source || is_unit_test(path)) {
        if (import_argument(path, options_.source, platform(), context_, collection_)) return;
        errors_.push_back(fmt::format("{} could not be read whole", printable(path)));
      } else {
        read_cases_or_import(path, context_.operators, *this, collection_);
      }
    } catch (const Error& error) {
      bad_file(error.what());
    }
  }

  const Options& options_;
  const Context& context_;
  Progress& progress_;
  Collection collection_;
  Workload workload_;
  std::vector<std::string> errors_;
};

void print_row(const TiledItem& tiled, const CaseOptions& options, Console& console) {
  if (options.json) {
    console.print(json::to_line(tiled.result) + '\n');
  } else if (!options.get.empty()) {
    console.print(keys_line(options.get, tiled.result, options.csv ? Separator::kComma : Separator::kTab));
  } else if (options.csv) {
    console.print(csv_row(tiled.row));
  }
}

/// Each shard gives shares of the whole recorded time.
Report tile_all(const std::vector<WorkItem>& items, const Options& options, const Context& context, Progress& progress,
                Gatherer& gatherer) {
  const CaseOptions& cases = options.cases;
  double all_microseconds = 0;
  for (const WorkItem& item : items) all_microseconds += item.microseconds.value_or(0);
  if (cases.csv) {
    context.console.print(cases.get.empty() ? csv_header() : cells_line(json::array_of(cases.get), Separator::kComma));
  }
  CaseReader reader(context.operators, cases.overrides);
  Report report;
  for (int64_t index = 0; index < std::ssize(items); ++index) {
    if (index % cases.shard.count != cases.shard.index - 1) continue;
    progress.working_on(index + 1);
    TiledItem tiled =
        tile_item(items[index], all_microseconds, reader, {.runs_kernels = !options.skips_kernels, .keys = cases.get});
    if (!tiled.error.empty()) gatherer.bad_case(items[index].place, tiled.error);
    print_row(tiled, cases, context.console);
    report.totals.add(tiled.row);
    report.rows.push_back(std::move(tiled.row));
  }
  progress.waiting();
  return report;
}

/// A record has neither values nor attributes, so even a crash may be no fault of the operator. It only skips its row.
bool passes_strict(const Report& report, const Context& context) {
  context.operators.take_failures();
  std::map<Hazard, int64_t> counts;
  for (const ReportRow& row : report.rows) {
    for (const Hazard hazard : row.hazards) {
      if (context.policy.strict && !context.policy.allows(hazard)) ++counts[hazard];
    }
  }
  for (const auto& [hazard, rows] : counts) {
    context.console.complain(fmt::format("{} fails --strict in {}", hazard, count_of(rows, "row")));
  }
  return counts.empty();
}

ExitCode report_files(const Options& options, const Context& context) {
  Console& console = context.console;
  std::optional<Page> page;
  if (!options.html_path.empty()) page.emplace(options.html_path, report_script());
  Progress progress(console);
  Gatherer gatherer(options, context, progress);
  const std::vector<WorkItem> items = gatherer.gather();
  if (items.empty() && !gatherer.errors().empty()) return ExitCode::kError;
  if (items.empty()) fail("there is no case in {}", printable(join(options.cases.arguments, ", ")));

  Report report = tile_all(items, options, context, progress, gatherer);
  if (gatherer.has_imported() && !options.cases.overrides.platform) {
    report.notes.emplace_back(
        "The files do not name their chip, so each operator is tiled for its home part; give -p.");
  }
  if (std::ranges::any_of(items, &WorkItem::lacks_attributes)) {
    report.notes.emplace_back("A profile or a log records no attributes; --json says what was assumed for each row.");
  }
  if (options.cases.prints_rows()) {
    console.note(join(totals_text(report), "\n") + '\n');
  } else {
    console.print(options.markdown ? report_markdown(report) : report_text(report, console));
  }
  if (page) {
    for (const std::string& error : gatherer.errors()) page->add_error(error);
    page->add_section(join(options.cases.arguments, " "), report_html(report));
    page->write();
  }
  const bool is_fine = passes_strict(report, context);
  if (!gatherer.errors().empty()) return ExitCode::kError;
  return is_fine ? ExitCode::kFine : ExitCode::kFinding;
}

void add_flags(Flags& flags, Context& context, Options& options) {
  add_case_flags(flags, "Profiler CSV, any other file or folder that import reads, or cases", context, options.cases);
  add_from_flag(flags, options.source);
  add_csv_flag(flags, options.cases);
  flags.toggle("--markdown", "Print the table in Markdown", options.markdown)
      .excludes("--json")
      .excludes("--get")
      .excludes("--csv");
  add_html_flag(flags, options.html_path);
  flags.toggle("--no-kernels",
               "Do not compile and run a plugin's kernels, which only the fullest memory and the estimate need",
               options.skips_kernels);
}

}  // namespace

Action report_command(Flags& flags, Context& context) {
  return declare_command(flags, context, add_flags, report_files);
}

}  // namespace tilecalc::app
