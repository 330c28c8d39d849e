#include "app/command_line.h"

#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <sstream>

#include "app/commands.h"
#include "app/common/catalogue.h"
#include "app/common/flag_values.h"
#include "lib/formats/results/expectation.h"
#include "lib/plugin/client/plugin.h"

namespace tilecalc::app {
namespace {

constexpr const char* kFooter = R"(Examples:
  tilecalc tile Round x=8x1024:fp16 decimals=2 -p 910B3
  tilecalc run Power x=@input.npy power=2.5 --save out/
  tilecalc explain BatchNormGrad x=32,64,56,56:fp16:NCHW
  tilecalc sweep Round x=N:T --vary N=1..1000000:x2 --vary T=fp16,fp32
  tilecalc check cases/
  tilecalc import op_summary.csv -p 910B3 > cases.jsonl
  tilecalc decode plog.txt
  tilecalc build op_host -o my_op.so && tilecalc ops --plugin my_op.so
  tilecalc shell

Exit code: 0 if every case is fine, 1 for a finding, 2 for wrong usage or unreadable input.)";

using Text = const std::string&;

/// A flag with one value, which may be given again. An error from `take` gains the flag's name and the value.
CLI::Option* add_value(CLI::App& command, Text names, Text value_name, Text help,
                       const std::function<void(Text)>& take) {
  const auto take_all = [take, flag = names.substr(names.find("--"))](const CLI::results_t& values) {
    for (Text value : values) {
      try {
        take(value);
      } catch (const Error& error) {
        fail("{} {}: {}", flag, in_quotes(value), error.what());
      }
    }
    return true;
  };
  return command.add_option(names, take_all, help)->type_name(value_name)->take_all();
}

/// `choices` are the names of an enum's values, in order.
template <class Enum>
CLI::Option* add_choice(CLI::App& command, Text name, const Names& choices, Text help, std::optional<Enum>& chosen) {
  return add_value(command, name, join(choices, "|"), help,
                   [&chosen, choices](Text text) { chosen = static_cast<Enum>(read_choice(text, choices)); });
}

/// CLI11 reads flags in the order that they were added, and later ones ask which operators there are.
void add_plugin_flags(CLI::App& command, std::chrono::duration<double>& timeout) {
  add_value(command, "--timeout", "SECONDS", "The longest that one call into a plugin may take; default 10",
            [&](Text text) { timeout = read_timeout(text); });
  const auto load_all = [&](const CLI::results_t& paths) {
    for (Text path : paths) load_plugin(path, timeout);
    return true;
  };
  command.add_option("--plugin", load_all, "Add the operators of a file that build made; repeatable")
      ->type_name("FILE")
      ->take_all();
}

void add_threads_flag(CLI::App& command, CaseOptions& options) {
  add_value(command, "--threads", "N", "Host threads; by default all that the process may use",
            [&](Text text) { options.threads = static_cast<int>(read_count(text, 1, Threads::kMost)); });
}

void add_platform_flag(CLI::App& command, CaseOptions& options, Text help) {
  add_value(command, "-p,--platform", "P", help, [&](Text text) {
    options.overrides.platform = find_profile(text);
    options.override_arguments.insert(options.override_arguments.end(), {"--platform", text});
  });
}

void add_platform_and_figures(CLI::App& command, CaseOptions& options) {
  add_platform_flag(command, options, "A built-in part, or a JSON or .ini file, in place of each case's own");
  add_value(command, "--set", "FIELD=VALUE", "Replace a platform figure, as in ub_size=128KiB; repeatable",
            [&](Text text) {
              options.overrides.figures.set(text);
              options.override_arguments.insert(options.override_arguments.end(), {"--set", text});
            });
}

void add_cases_and_platform(CLI::App& command, CaseOptions& options, Text cases_help) {
  command.add_option("CASES", options.arguments, cases_help)->type_name("");
  add_platform_and_figures(command, options);
}

/// CLI11 reads flags in the order that they were added, so `axes` must come from an earlier one.
void add_case_flags(CLI::App& command, CaseOptions& options, Text cases_help, const std::vector<AxisText>& axes) {
  add_cases_and_platform(command, options, cases_help);
  auto* json = command.add_flag("--json", options.json, "Print one JSON result a line");
  add_value(command, "--get", "KEY,...", "Print these values of each result, tab-separated", [&](Text text) {
    read_result_keys(text, axes, options.get);
  })->excludes(json);
  command.add_flag("--strict", options.strict, "Make warnings failures");
  add_value(command, "--allow", "CODE,...", "Let these warning codes fail neither --strict nor a run",
            [&](Text text) { read_hazards(text, options.allowed); });
  add_value(command, "--shard", "I/N", "Take only every N-th case or point, from the I-th",
            [&](Text text) { options.shard = read_shard(text); });
  add_threads_flag(command, options);
}

/// Those that `run` shares with `--run`.
std::vector<CLI::Option*> add_execution_flags(CLI::App& command, RunOptions& options) {
  return {
      add_value(command, "--seed", "N", "Seed of the generated inputs; default 0",
                [&](Text text) { options.seed = read_count(text, 0); }),
      add_value(command, "--criterion", "cann|close|msopst", "Judge by one of CANN's accuracy criteria",
                [&](Text text) { options.criterion = read_criterion(text); }),
      command.add_flag_callback(
          "--no-verify", [&] { options.verify = false; }, "Skip the comparison, but none of the other checks"),
      add_value(command, "--max-memory", "SIZE", "Refuse a larger case; by default half of the machine's memory",
                [&](Text text) { options.max_memory = read_size(text); }),
  };
}

void add_run_flags(CLI::App& command, CaseOverrides& overrides, RunOptions& options, SaveOptions& save) {
  add_value(command, "--input", "NAME=FILE", "Read an input from a .npy or raw file; repeatable",
            [&](Text text) { overrides.inputs.push_back(read_named_file(text)); });
  add_value(command, "--golden", "NAME=FILE", "Compare an output with a .npy or raw file; repeatable",
            [&](Text text) { overrides.goldens.push_back(read_named_file(text)); });
  auto* folder = add_value(command, "--save", "DIR", "Write each input and output into this folder", [&](Text text) {
    if (text.empty()) fail("expected a folder");
    save.folder = text;
  });
  add_value(command, "--save-format", "npy|bin", "npy, the default, or bin for raw bytes", [&](Text text) {
    save.extension = read_save_format(text);
  })->needs(folder);
  add_value(command, "--print", "N|all", "How many leading values of each output to show; default 8",
            [&](Text text) { options.shown_values = lower_case(text) == "all" ? INT64_MAX : read_count(text, 0); });
  add_value(command, "--repeat", "N", "Execute N times, and report the fastest",
            [&](Text text) { options.repeat = read_count(text, 1); });
}

void add_optional_run(CLI::App& command, Text help, bool& runs, RunOptions& options) {
  auto* flag = command.add_flag("--run", runs, help);
  for (CLI::Option* option : add_execution_flags(command, options)) option->needs(flag);
}

void add_html_flag(CLI::App& command, std::string& path) {
  add_value(command, "--html", "FILE", "Also write a self-contained page with pictures",
            [&](Text text) { path = read_output_path(text, "page.html"); });
}

CLI::Option* add_pin_flag(CLI::App& command, std::vector<std::string>& pinned) {
  return add_value(command, "--pin", "KEY,...", "Put these keys in each new expect too, as in tiling_data",
                   [&](Text text) { read_pinned_keys(text, pinned); });
}

void add_check_flags(CLI::App& command, CheckOptions& options) {
  // With any of these, what is written would not be what the file's own cases give.
  auto* update =
      command.add_flag("--update", options.update, "Rewrite each expect that differs, and add those that are missing")
          ->excludes("--shard", "--platform", "--set");
  add_pin_flag(command, options.pinned)->needs(update);
  add_value(command, "--junit", "FILE", "Also write a JUnit XML report",
            [&](Text text) { options.junit_path = read_output_path(text, "report.xml"); });
}

void add_sweep_flags(CLI::App& command, CaseOptions& cases, Text cases_help, SweepOptions& options) {
  add_value(command, "--vary", "NAME=VALUES",
            "An axis: a variable in the case, an attribute, platform or a platform figure, with values as in a,b,c or "
            "1..512 or 16..4096:16 or 1..4096:x2; repeatable",
            [&](Text text) { read_axis(text, options.axes); });
  add_case_flags(command, cases, cases_help, options.axes);
  add_value(command, "--where", "KEY=VALUE", "Keep only the points that match, as in warning=ub_overflow; repeatable",
            [&](Text text) { options.conditions.push_back(read_condition(text, options.axes)); });
  auto* csv = command.add_flag("--csv", options.csv, "Print a row for each point; --get chooses the columns")
                  ->excludes("--json");
  command.add_flag("--cases", options.cases, "Print each point as a case with its expect, for check")
      ->excludes(csv, "--get");
  command
      .add_flag("--cover", options.cover, "The same, for the smallest case of each key and both sides of each boundary")
      ->excludes(csv, "--get");
  add_pin_flag(command, options.pinned);
  add_html_flag(command, options.html_path);
  add_value(command, "--max-points", "N", "Refuse a larger sweep; default 1000000000",
            [&](Text text) { options.max_points = read_count(text, 1); });
}

void add_import_flags(CLI::App& command, CaseOptions& options, std::optional<ImportSource>& source) {
  command.add_option("FILES", options.arguments, "TTK or profiler CSV, msOpST JSON or logs; - for standard input")
      ->type_name("");
  add_choice(command, "--from", import_source_names(), "The kind of the files; by default their first lines tell",
             source);
  add_platform_flag(command, options, "The platform that the files were recorded on; their keys then become expect");
  command.add_flag("--json", options.json, "Changes nothing: the cases are JSON Lines");
}

void add_decode_flags(CLI::App& command, CaseOptions& cases, DecodeOptions& options) {
  command
      .add_option("DATA", cases.arguments,
                  "The operator, unless a log names it; then hex, words, a file, or - for standard input")
      ->type_name("");
  add_value(command, "--key", "K", "The tiling key, which chooses the struct",
            [&](Text text) { options.key = read_key(text); });
  add_choice(command, "--words", word_form_names(), "The data is decimal words of this size, and not hex", cases.words);
  auto* against = add_value(command, "--against", "CASE", "Compare with this case: a file, or words in one argument",
                            [&](Text text) { options.against = text; });
  add_platform_and_figures(command, cases);
  for (const char* name : {"--platform", "--set"}) command.get_option(name)->needs(against);
  command.add_flag("--json", cases.json, "Print one JSON object a line");
}

void add_build_flags(CLI::App& command, CaseOptions& cases, BuildOptions& options) {
  command.add_option("SOURCES", options.sources, "CANN host sources, or folders of them")->type_name("");
  add_value(command, "-o,--output", "FILE", "The plugin to write",
            [&](Text text) { options.output = read_plugin_path(text); });
  add_value(command, "-I,--include", "DIR", "Look for headers here too; repeatable",
            [&](Text text) { options.include_folders.push_back(text); });
  add_value(command, "-D,--define", "NAME[=VALUE]", "Define a macro; repeatable", [&](Text text) {
    if (text.empty()) fail("expected the name of a macro");
    options.definitions.push_back(text);
  });
  add_value(command, "--soc", "SOC", "Of two tilings of one operator, take this family's; by default not Ascend950's",
            [&](Text text) { options.soc = read_soc(text); });
  add_threads_flag(command, cases);
  command.add_flag("--json", cases.json, "Print what was built as JSON");
}

void add_list_flags(CLI::App& command, ListOptions& options, Text name_help) {
  command.add_option_function<std::string>("name", [&](Text name) { options.name = name; }, name_help)->type_name("");
  command.add_flag("--json", options.json, "Print one JSON object a line");
}

void add_completion_flags(CLI::App& command, CompletionOptions& options) {
  command
      .add_option_function<std::string>(
          "SHELL", [&](Text name) { options.shell = static_cast<SystemShell>(read_choice(name, {"bash", "zsh"})); },
          "bash or zsh")
      ->type_name("");
  add_value(command, "--line", "TEXT", "What the scripts ask: the words that could end this command line",
            [&](Text text) { options.line = text; });
}

void list_flags(const CLI::App& program, CompletionOptions& options) {
  for (const CLI::App* command : program.get_subcommands(nullptr)) {
    Flags& flags = options.commands[command->get_name()];
    for (const CLI::Option* option : command->get_options()) {
      const std::string value_name = option->get_expected_max() > 0 ? option->get_type_name() : "";
      for (Text name : option->get_lnames()) flags.emplace(fmt::format("--{}", name), value_name);
      for (Text name : option->get_snames()) flags.emplace(fmt::format("-{}", name), value_name);
    }
  }
}

/// CLI11 would refuse these too, but without the nearest known name.
void refuse_leftovers(const CLI::App& command) {
  for (Text word : command.remaining()) {
    if (word == "--") continue;
    std::vector<std::string> known;
    const bool is_flag = word.starts_with('-');
    if (is_flag) {
      for (const CLI::Option* option : command.get_options()) {
        if (option->nonpositional()) known.push_back(option->get_name());
      }
    } else {
      for (const CLI::App* inner : command.get_subcommands(nullptr)) known.push_back(inner->get_name());
    }
    if (known.empty()) fail("{} is one argument too many for {}", in_quotes(word), command.get_name());
    throw Error(
        unknown_name(is_flag ? "flag" : "command", word.substr(0, word.find('=')), Names(known.begin(), known.end())));
  }
}

bool reads_explanation(const CaseOptions& cases, const SweepOptions& sweep) {
  std::vector<std::string> keys = cases.get;
  keys.insert(keys.end(), sweep.pinned.begin(), sweep.pinned.end());
  for (const Condition& condition : sweep.conditions) keys.push_back(condition.key);
  return pins_explanation(keys);
}

/// A crash is a finding even in a case that the command did not show, such as one that `--where` drops.
ExitCode with_host_failures(ExitCode code, const CaseOptions& cases, Console& console) {
  for (const Hazard hazard : take_host_failures()) {
    if (code != ExitCode::kFine || cases.allows(hazard)) continue;
    console.complain(fmt::format("{} in at least one case: {}", hazard, meaning_of(hazard)));
    code = ExitCode::kFinding;
  }
  return code;
}

}  // namespace

ExitCode run_command_line(int argc, const char* const* argv, Console& console) {
  CLI::App program(
      "Tiling of Huawei Ascend operators: what CANN would choose, and whether it computes the right numbers.",
      "tilecalc");
  program.allow_extras()->require_subcommand(0, 1)->footer(kFooter);
  program.set_version_flag("--version", fmt::format("tilecalc {}\nfollows {}", TILECALC_VERSION, kCannRevision));

  std::map<const CLI::App*, std::function<ExitCode()>> actions;
  const auto add_plain_command = [&](Text name, Text help, const std::function<ExitCode()>& action) -> CLI::App& {
    CLI::App* command = program.add_subcommand(name, help);
    actions.emplace(command, action);
    return *command;
  };
  auto timeout = kDefaultTimeout;
  const auto add_command = [&](Text name, Text help, const std::function<ExitCode()>& action) -> CLI::App& {
    CLI::App& command = add_plain_command(name, help, action);
    add_plugin_flags(command, timeout);
    return command;
  };
  CaseOptions cases;
  RunOptions run{.max_memory = default_max_memory()};
  SaveOptions save;
  ListOptions list;
  SweepOptions sweep;
  CheckOptions check;
  DecodeOptions decode;
  BuildOptions build;
  CompletionOptions completion;
  std::optional<ImportSource> source;
  std::string html_path;
  bool runs = false;
  const auto run_if_asked = [&] { return runs ? std::optional(run) : std::nullopt; };
  const std::string any_cases = "Files, folders, - for standard input, or one case in words";

  CLI::App& tile_flags = add_command("tile", "Print the tiling key, block dim, workspace and tiling data",
                                     [&] { return tile_command(cases, console); });
  add_case_flags(tile_flags, cases, any_cases, sweep.axes);
  add_choice(tile_flags, "--words", word_form_names(), "Print the tiling data as the string of CANN's unit tests",
             cases.words)
      ->excludes("--json", "--get");

  CLI::App& run_flags = add_command("run", "Tile, execute that tiling on CPU cores, and check the numbers",
                                    [&] { return run_command(cases, run, save, console); });
  add_case_flags(run_flags, cases, any_cases, sweep.axes);
  add_run_flags(run_flags, cases.overrides, run, save);
  add_execution_flags(run_flags, run);

  CLI::App& explain_flags =
      add_command("explain", "Say why this strategy, what each core does, and how full each memory is",
                  [&] { return explain_command(cases, html_path, console); });
  add_case_flags(explain_flags, cases, any_cases, sweep.axes);
  add_html_flag(explain_flags, html_path);

  CLI::App& sweep_flags =
      add_command("sweep", "Find where the tiling changes, and where it is unsound, as a case varies",
                  [&] { return sweep_command(cases, sweep, run_if_asked(), console); });
  add_sweep_flags(sweep_flags, cases, any_cases, sweep);
  add_optional_run(sweep_flags, "Execute each point too", runs, run);

  CLI::App& check_flags = add_command("check", "Compare each case's result with its expect",
                                      [&] { return check_command(cases, check, run_if_asked(), console); });
  add_case_flags(check_flags, cases, "Files, folders, or - for standard input", sweep.axes);
  add_check_flags(check_flags, check);
  add_optional_run(check_flags, "Execute each case too", runs, run);

  add_cases_and_platform(add_command("shell", "Change one thing at a time at a prompt, and see what moves",
                                     [&] { return shell_command(cases, console); }),
                         cases, "A case in words to start with");

  add_import_flags(add_command("import", "Print the cases in TTK, msOpST, profiler and log files",
                               [&] { return import_command(cases, source, console); }),
                   cases, source);
  add_decode_flags(add_command("decode", "Name the fields of raw tiling data, and the parts of a key",
                               [&] { return decode_command(cases, decode, console); }),
                   cases, decode);
  add_build_flags(add_plain_command("build", "Compile your own CANN host sources into a plugin, for --plugin",
                                    [&] { return build_command(cases, build, console); }),
                  cases, build);

  add_list_flags(add_command("ops", "List the operators, or describe one", [&] { return ops_command(list, console); }),
                 list, "An operator");
  add_list_flags(add_command("platforms", "List the built-in parts, or give one's figures",
                             [&] { return platforms_command(list, console); }),
                 list, "A part, a family or a profile file");
  const auto complete = [&] {
    list_flags(program, completion);
    return completion_command(completion, console);
  };
  add_completion_flags(add_plain_command("completion", "Print the completion script for bash or zsh", complete),
                       completion);

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    program.exit(request, text);
    console.print(text.str());
    return ExitCode::kFine;
  } catch (const CLI::ParseError& error) {
    throw Error(printable(error.what()));
  }
  refuse_leftovers(program);
  const std::vector<CLI::App*> chosen = program.get_subcommands();
  if (chosen.empty()) {
    console.note(program.help());
    return ExitCode::kError;
  }
  refuse_leftovers(*chosen.front());
  run.allowed = cases.allowed;
  cases.overrides.explains = chosen.front() == &explain_flags || reads_explanation(cases, sweep);
  return with_host_failures(actions.at(chosen.front())(), cases, console);
}

}  // namespace tilecalc::app
