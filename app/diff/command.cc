#include <algorithm>

#include "app/common/batch.h"
#include "app/common/interruption.h"
#include "app/common/table.h"
#include "app/diff/render.h"
#include "lib/base/json/write.h"

namespace tilecalc::app {
namespace {

using Arguments = std::vector<std::string>;

/// What the second side has in place of the first's. Whatever is empty here is the same on both.
struct SecondSide {
  Arguments plugins;
  std::optional<Profile> platform;
  std::string platform_text;
  FigureSettings figures;
  Arguments figure_texts;
};

struct Options {
  CaseOptions cases;
  DiffOptions diff;
  SecondSide second;
  ExecutionFlags execution;
  bool markdown = false;
  Catalogue without_plugins;  // as it was before the flags were read
};

void add_flags(Flags& flags, Context& context, Options& options) {
  using Text = Flags::Text;
  SecondSide& second = options.second;
  options.without_plugins = context.operators;
  add_axis_flags(flags, options.diff.axes, options.diff.max_points);
  add_case_flags(flags, kAnyCasesHelp, context, options.cases, &options.diff.axes);
  flags
      .value("--to-plugin", "PATH", "The second side's folder or plugin file, in place of --plugin; repeatable",
             [&](Text path) { second.plugins.push_back(path); })
      .repeatable();
  flags.value("--to-platform", "P", "The second side's platform, in place of -p", [&](Text text) {
    second.platform = find_profile(text);
    second.platform_text = text;
  });
  flags
      .value("--to-set", "FIELD=VALUE", "A platform figure of the second side, in place of all --set; repeatable",
             [&](Text text) {
               second.figures.set(text);
               second.figure_texts.push_back(text);
             })
      .repeatable();
  flags.toggle("--markdown", "Print a short summary for a pull request", options.markdown)
      .excludes("--json")
      .excludes("--get");
  flags.toggle("--estimate", "Also report where the estimate of the time changes by more than its noise",
               options.diff.estimates);
  options.execution.add_as_optional(flags, "Execute both sides too, and compare their outputs and findings");
}

void settle(Options& options, const WarningPolicy& policy) {
  const SecondSide& second = options.second;
  if (second.plugins.empty() && !second.platform && second.figure_texts.empty()) {
    fail("the two sides are the same: add --to-plugin, --to-platform or --to-set");
  }
  const auto refuse_axis = [&](std::string_view name, std::string_view flag) {
    if (index_of(options.diff.axes, name)) {
      fail("--vary {} holds for both sides, so {} would change nothing", name, flag);
    }
  };
  if (second.platform) refuse_axis("platform", "--to-platform");
  for (const std::string& figure : second.figure_texts) refuse_axis(trim(split(figure, "=").front()), "--to-set");
  options.diff.run = options.execution.options_if_asked(policy);
  // Shards take points, so each of them needs every case that has more than one.
  if (!options.diff.axes.empty()) options.diff.shard = std::exchange(options.cases.shard, {});
}

/// Even the same plugin is loaded again, since its static variables may keep what they learn of the first side's chip.
Catalogue second_catalogue(const Options& options, const Context& context, const CaseOverrides& overrides) {
  Catalogue loaded;
  for (const std::string& path : options.second.plugins.empty() ? context.plugin_paths : options.second.plugins) {
    context.load_plugin(path, loaded);
  }
  Catalogue operators = options.without_plugins;
  operators.add_all(loaded);
  if (const auto& profile = overrides.platform) operators.expect_soc(soc_of(*profile));
  return operators;
}

Arguments values_of(std::string_view flag, const Arguments& arguments) {
  Arguments values;
  for (size_t index = 0; index + 1 < arguments.size(); ++index) {
    if (arguments[index] == flag) values.push_back(arguments[++index]);
  }
  return values;
}

std::string side_text(const Arguments& plugins, const Arguments& platforms, const Arguments& figures) {
  Arguments flags;
  for (const auto& [flag, values] : {std::pair("--plugin", plugins), {"-p", platforms}, {"--set", figures}}) {
    for (const std::string& value : values) flags.push_back(fmt::format("{} {}", flag, shell_quoted(value)));
  }
  return flags.empty() ? "the cases as they are" : join(flags, " ");
}

DiffFrame frame_of(const Diff& diff, const Options& options, const Context& context, int64_t unreadable) {
  const SecondSide& second = options.second;
  const Arguments platforms = values_of("--platform", options.cases.override_arguments);
  const Arguments figures = values_of("--set", options.cases.override_arguments);
  DiffFrame frame{.first = side_text(context.plugin_paths, platforms, figures),
                  .second = side_text(second.plugins.empty() ? context.plugin_paths : second.plugins,
                                      second.platform ? Arguments{second.platform_text} : platforms,
                                      second.figure_texts.empty() ? figures : second.figure_texts),
                  .noun = options.diff.axes.empty() ? "case" : "point",
                  .run = options.diff.run ? &*options.diff.run : nullptr,
                  .notes = {}};
  const auto note = [&](int64_t count, std::string_view noun, std::string_view sentence) {
    if (count > 0) frame.notes.push_back(fmt::format(fmt::runtime(sentence), count_of(count, noun)));
  };
  note(unreadable, "error", "This is incomplete, because of {}.");
  note(diff.rejected(), frame.noun, "Both sides reject {}.");
  note(diff.unanswered(), frame.noun, "Neither side has the code for {}, so nothing is known there.");
  note(diff.too_large(), frame.noun, "{} not run, being larger than --max-memory.");
  if (Interruption::requested()) frame.notes.emplace_back("Interrupted before the end.");
  return frame;
}

Diff::Listener listener_for(const CaseOptions& options, Batch& batch, Console& console) {
  Diff::Listener listener{.make_row = nullptr,
                          .take_rows = [&](const std::string& rows) { console.print(rows); },
                          .shown_keys = options.get,
                          .round_done =
                              [&](int64_t done, int64_t points) {
                                if (points <= 1) return;
                                console.flush();
                                batch.progress().at_point(done, points);
                              }};
  if (options.json) listener.make_row = [](const json::Value& row) { return json::to_line(row) + '\n'; };
  if (!options.get.empty()) {
    listener.make_row = [&](const json::Value& row) { return keys_line(options.get, row, Separator::kTab); };
  }
  return listener;
}

ExitCode diff_cases(Options& options, const Context& context) {
  settle(options, context.policy);
  CaseOverrides overrides = options.cases.overrides;
  if (options.second.platform) overrides.platform = options.second.platform;
  if (!options.second.figure_texts.empty()) overrides.figures = options.second.figures;
  const Catalogue operators = second_catalogue(options, context, overrides);
  CaseReader second(operators, overrides);

  const Interruption interruption;
  Console& console = context.console;
  Threads threads(options.cases.threads, Interruption::requested);
  Batch batch(options.cases, context);
  Diff diff(options.diff, threads, listener_for(options.cases, batch, console));
  ExitCode code = ExitCode::kInterrupted;
  try {
    code = batch.for_each_text(variables_of(options.diff.axes), [&](const CaseText& text) {
      diff.compare(text, batch.reader(), second);
      if (Interruption::requested()) throw Interrupted();
      return diff.differing() == 0;
    });
  } catch (const Interrupted&) {
    batch.progress().waiting();
  }
  const DiffFrame frame = frame_of(diff, options, context, batch.unreadable());
  if (options.cases.prints_rows()) {
    for (const std::string& note : frame.notes) console.complain(note);
  } else if (diff.points() > 0 || code != ExitCode::kError) {
    console.print(options.markdown ? diff_markdown(diff, frame) : diff_text(diff, frame, console));
  }
  return code;
}

}  // namespace

Action diff_command(Flags& flags, Context& context) { return declare_command(flags, context, add_flags, diff_cases); }

}  // namespace tilecalc::app
