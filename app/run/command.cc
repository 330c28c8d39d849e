#include "app/common/batch.h"
#include "app/common/interruption.h"
#include "lib/formats/cases/tensor_saver.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {
namespace {

struct Options {
  CaseOptions cases;
  ExecutionFlags execution;
  SaveOptions save;
};

void add_named_file(std::string_view text, std::vector<TensorFile>& files) {
  const auto [name, path] = read_assignment(text, "NAME=FILE, as in x=input.npy");
  if (const auto earlier = index_of(files, name); earlier && files[*earlier].path != path) {
    fail("{} is already given as {}, and a tensor has one file", printable(name), in_quotes(files[*earlier].path));
  }
  files.push_back({.name = std::string(name), .path = std::string(path)});
}

std::string read_save_format(std::string_view text) {
  const std::string format = lower_case(text);
  if (format != "npy" && format != "bin") fail("expected npy or bin");
  return fmt::format(".{}", format);
}

void add_flags(Flags& flags, Context& context, Options& options) {
  using Text = Flags::Text;
  add_case_flags(flags, kAnyCasesHelp, context, options.cases);
  add_assert_flag(flags, context, options.cases);
  options.cases.runs = true;
  flags
      .value("--input", "NAME=FILE", "Read an input from a .npy or raw file; repeatable",
             [&](Text text) { add_named_file(text, options.cases.overrides.inputs); })
      .repeatable();
  flags
      .value("--golden", "NAME=FILE", "Compare an output with a .npy or raw file; repeatable",
             [&](Text text) { add_named_file(text, options.cases.overrides.goldens); })
      .repeatable();
  flags.value("--save", "DIR", "Write each input and output into this folder", [&](Text text) {
    if (text.empty()) fail("expected a folder");
    options.save.folder = text;
  });
  flags
      .value("--save-format", "npy|bin", "npy, the default, or bin for raw bytes",
             [&](Text text) { options.save.extension = read_save_format(text); })
      .needs("--save");
  flags.value("--print", "N|all", "How many leading values of each output to show; default 8", [&](Text text) {
    options.execution.given.shown_values = lower_case(text) == "all" ? INT64_MAX : read_count(text, 0);
  });
  flags.value("--repeat", "N", "Execute N times, and report the fastest",
              [&](Text text) { options.execution.given.repeat = read_count(text, 1); });
  options.execution.add_to(flags);
}

ExitCode run_cases(const Options& options, const Context& context) {
  const RunOptions run_options = options.execution.options_under(context.policy);
  if (run_options.is_dry && (!options.save.folder.empty() || !options.cases.overrides.goldens.empty())) {
    fail("--dry computes no outputs, so it excludes --save and --golden");
  }
  Threads threads(options.cases.threads, Interruption::requested);
  std::optional<TensorSaver> saver;
  if (!options.save.folder.empty()) {
    protect_tensor_files(options.cases.arguments, context.operators, options.cases.overrides);
    saver.emplace(options.save, options.cases.shard);
  }
  Batch batch(options.cases, context);
  const ExitCode code = batch.for_each_case([&](const CaseEntry& entry) {
    entry.request.op->require_kernel();
    const Result result = tile(entry.request);
    if (!result.accepted()) return batch.report(entry, view_of(entry, result, nullptr));
    context.console.flush();  // the results so far need not wait for a long run
    const RunReport report = run(entry.request, result, run_options, threads);
    if (saver && !report.outputs.empty()) saver->save(entry, result, report.memory);
    return batch.report(entry, view_of(entry, result, &report));
  });
  if (saver) saver->finish(batch.cases() > 1);
  return code;
}

}  // namespace

Action run_command(Flags& flags, Context& context) { return declare_command(flags, context, add_flags, run_cases); }

}  // namespace tilecalc::app
