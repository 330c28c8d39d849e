#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <span>
#include <sstream>

#include "app/common/command.h"
#include "app/common/source_flags.h"
#include "lib/formats/results/result_keys.h"
#include "lib/plugin/client/kept_plugins.h"
#include "lib/plugin/client/plugin.h"
#include "lib/plugin/client/unit_test.h"

namespace tilecalc::app {
namespace {

constexpr std::string_view kExitCodes =
    "Exit code: 0 if every case is fine, 1 for a finding, 2 for wrong usage or unreadable input.";

struct Command {
  const char* name;
  const char* help;
  Action (*declare)(Flags&, Context&);
  std::array<std::string_view, 3> examples;  // the arguments after its name. The first is in the program's help too
  bool takes_plugins = true;
  bool takes_coverage = false;
  std::optional<int64_t> compile_seconds{};  // unless --compile-timeout is given
};

constexpr auto kCommands = std::to_array<Command>({
    {"tile",
     "Print the tiling key, block dim, workspace and tiling data",
     tile_command,
     {"Round x=8x1024:fp16 decimals=2 -p 910B3", "cases.jsonl --get tiling_key,block_dim",
      "MyOp x=64x1000 --plugin path/to/my_op --json"}},
    {"run",
     "Tile, execute that tiling on CPU cores, and check the numbers",
     run_command,
     {"Power x=@input.npy power=2.5 --save out/", "Round x=@input.npy --golden y=golden.npy",
      "Matmul a=64x256:fp16 b=256x32 --print all"}},
    {"explain",
     "Say why this strategy and what each core does, and estimate the time",
     explain_command,
     {"BatchNormGrad x=32,64,56,56:fp16:NCHW", "Matmul a=512x768:fp16 b=768x3072 --html page.html"}},
    {"sweep",
     "Find where the tiling changes, and where it is unsound, as a case varies",
     sweep_command,
     {"Round x=N:T --vary N=1..1000000:x2 --vary T=fp16,fp32 --assert 'block_dim <= vector_cores'",
      "BatchNormGrad x=N,2,1,W:NCHW --vary N=1..64 --vary W=1..8000:16 --html map.html",
      "Round x=N:fp16 --vary N=1..20000 --cover > suite.jsonl"},
     true,
     true},
    {"diff",
     "Say what another folder, plugin, chip or setting changes, over a suite or a sweep",
     diff_command,
     {"cases/ --plugin base/my_op --to-plugin my_op --markdown", "Round x=N --vary N=1..100000 --to-platform 950",
      "cases.jsonl --to-set ub_size=128K --run"}},
    {"tune",
     "Search for a tiling whose estimated time is shorter, and run the best",
     tune_command,
     {"Matmul a=1024x4096:fp16 b=4096x1024 multi_core=true", "Round x=4000000 --vary ub_size=16K..256K:x2 --json",
      "MyOp x=8192x1024 --plugin path/to/my_op --vary define.BUFFER_NUM=1,2 --vary tiling.tileLength=256..16384:x2"}},
    // One source can take g++ many minutes, which must not hold up the rows of all the other operators.
    {"report",
     "Tile each row of a profile, and show where the time goes and cores are idle",
     report_command,
     {"op_summary.csv -p 910B3 --plugin path/to/repository --html report.html", "cases/ --csv"},
     true,
     false,
     60},
    {"check",
     "Compare each case's result with its expect",
     check_command,
     {"cases/", "cases.jsonl --update", "cases/ --run --shard 1/4 --junit report.xml"},
     true,
     true},
    {"shell",
     "Change one thing at a time at a prompt, and see what moves",
     shell_command,
     {"Round x=8x1024:fp16", "cases.jsonl", "--plugin my_op.so -p 910B3"}},
    {"serve", "Answer command lines that come as JSON, from one process", serve_command, {"< requests.jsonl"}, false},
    {"import",
     "Print the cases in TTK, msOpST, ATK, profiler and log files",
     import_command,
     {"op_summary.csv -p 910B3 > cases.jsonl", "plog.txt | tilecalc explain -"}},
    {"decode",
     "Name the fields of raw tiling data, and the parts of a key",
     decode_command,
     {"plog.txt", "plog.txt --json"}},
    {"build",
     "Compile your own CANN host sources into a plugin, for --plugin",
     build_command,
     {"op_host -o my_op.so", "norm/rms_norm --with ../opbase --soc Ascend950"},
     false},
    {"launch",
     "Build and run a program that launches kernels itself, with every check",
     launch_command,
     {"add.asc", "matmul.asc -p 950 --json -- 512 512"},
     false},
    {"ops", "List the operators, or describe one", ops_command, {"Round", "--plugin my_op.so"}},
    {"platforms",
     "List the built-in parts, or give one's figures",
     platforms_command,
     {"950", "910B3 --json > chip.json"}},
    {"completion", "Print the completion script for bash or zsh", completion_command, {"bash", "zsh"}, false},
});

/// Returns the end of a help text, with at most `most_examples` of each command.
std::string footer_of(std::span<const Command> commands, size_t most_examples) {
  std::string text = "Examples:\n";
  for (const Command& command : commands) {
    for (const std::string_view example : std::span(command.examples).first(most_examples)) {
      if (!example.empty()) text += fmt::format("  tilecalc {} {}\n", command.name, example);
    }
  }
  return fmt::format("{}\n{}", text, kExitCodes);
}

/// This is declared before `--plugin`, because it changes how a folder is built.
void add_coverage_flag(Flags& flags, SourceOptions& options) {
  flags.toggle("--coverage", "Say which lines of the tiling source no case reached; needs --plugin FOLDER",
               options.coverage);
}

/// These flags are declared before a command's own, because some of those (`--get`) depend on the loaded operators.
void add_plugin_flags(Flags& flags, const Command& command, PluginOptions& options, Context& context,
                      KeptPlugins* kept) {
  const auto complete = [&] {
    options.sources = context.sources;
    if (!options.sources.compile_seconds) options.sources.compile_seconds = command.compile_seconds;
    options.listener = build_listener(context.console);
    return options;
  };
  add_source_flags(flags, context.sources);
  add_kernel_flags(flags, options.has_auto_sync, options.timeout);
  flags.value("--compile-timeout", "SECONDS", "The longest that one host source may take to compile",
              [&](Flags::Text text) { context.sources.compile_seconds = read_count(text, 1, INT32_MAX); });
  flags
      .unprefixed_value("--plugin", "PATH",
                        "Add the operators of a source folder, or of a file that build made; repeatable",
                        [&, complete, kept](Flags::Text path) {
                          kept != nullptr ? kept->load(path, complete(), context.operators)
                                          : load_plugin(path, complete(), context.operators);
                          context.plugin_paths.push_back(path);
                        })
      .repeatable();
  context.load_plugin = [complete](const std::string& path, Catalogue& operators) {
    load_plugin(path, complete(), operators);
  };
  context.import_unit_test = [&, complete](const std::string& path, std::optional<Soc> soc, Collection& collection) {
    import_unit_test(path, soc, complete(), context.operators, collection);
  };
}

/// Refuses unknown flags and commands. CLI11 could do that, but it would not suggest the nearest known name.
void refuse_leftovers(const CLI::App& command) {
  for (const std::string& argument : command.remaining()) {
    if (argument == "--") continue;
    std::vector<std::string> known;
    const bool is_flag = argument.starts_with('-');
    if (is_flag) {
      for (const CLI::Option* option : command.get_options()) {
        if (option->nonpositional()) known.push_back(option->get_name());
      }
    } else {
      for (const CLI::App* inner : command.get_subcommands(nullptr)) known.push_back(inner->get_name());
    }
    if (known.empty()) fail("{} is one argument too many for {}", in_quotes(argument), command.get_name());
    throw Error(unknown_name(is_flag ? "flag" : "command", argument.substr(0, argument.find('=')),
                             Names(known.begin(), known.end())));
  }
}

/// A script may override a flag of its own on purpose, so this is no error.
void tell_of_dropped_values(const CLI::App& command, Console& console) {
  for (const CLI::Option* option : command.get_options()) {
    const CLI::results_t& values = option->results();
    if (option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeLast && !values.empty() &&
        std::ranges::count(values, values.back()) != std::ssize(values)) {
      console.complain(
          fmt::format("{} is given more than once, and only {} counts", option->get_name(), in_quotes(values.back())));
    }
  }
}

/// A crash is a finding even in a case that the command did not show, such as one that `--where` drops.
ExitCode with_unshown_failures(ExitCode code, const Context& context) {
  for (const Hazard hazard : context.operators.take_failures()) {
    if (code != ExitCode::kFine || context.policy.allows(hazard)) continue;
    context.console.complain(fmt::format("{} in at least one case: {}", hazard, meaning_of(hazard)));
    code = ExitCode::kFinding;
  }
  return code;
}

}  // namespace

ExitCode run_command_line(const std::vector<std::string>& arguments, Catalogue& operators, Console& console,
                          KeptPlugins* kept) {
  CLI::App program(
      "Tiling of Huawei Ascend operators: what CANN would choose, and whether it computes the right numbers.",
      "tilecalc");
  program.allow_extras()->require_subcommand(0, 1);
  program.set_version_flag("--version", fmt::format("tilecalc {}\nfollows {}", TILECALC_VERSION, kCannRevision));

  Context context{.console = console, .operators = operators};
  PluginOptions plugin_options;
  std::map<std::string, Action> actions;
  for (const Command& command : kCommands) {
    Flags flags(*program.add_subcommand(command.name, command.help)->footer([&command] {
      return footer_of({&command, 1}, command.examples.size());
    }));
    if (command.takes_coverage) add_coverage_flag(flags, context.sources);
    if (command.takes_plugins) add_plugin_flags(flags, command, plugin_options, context, kept);
    actions[command.name] = command.declare(flags, context);
  }
  program.footer([] { return footer_of(kCommands, 1); });
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206
  program.get_formatter()->enable_footer_formatting(false);  // it would break an example's command into lines
#endif

  try {
    program.parse(std::vector(arguments.rbegin(), arguments.rend()));  // CLI11 takes them last first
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
  tell_of_dropped_values(*chosen.front(), console);
  const bool knew_all_keys = operators.knows_all_keys();
  const ExitCode code = actions.at(chosen.front()->get_name())();
  if (!knew_all_keys && code <= ExitCode::kFinding) ResultKeys::require_of_built(operators, context.typed_keys);
  return with_unshown_failures(code, context);
}

}  // namespace tilecalc::app
