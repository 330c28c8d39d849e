#include "app/shell/session.h"

#include <algorithm>

#include "app/common/result_text.h"
#include "lib/analysis/check/verdict.h"
#include "lib/analysis/shell/loaded_case.h"
#include "lib/analysis/shell/movement.h"
#include "lib/base/files/file.h"
#include "lib/base/files/input_guard.h"
#include "lib/base/files/output_file.h"
#include "lib/base/json/write.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {
namespace {

using Arguments = Session::Arguments;

constexpr std::string_view kHelp = R"(Set a case:
  Round x=8x1024:fp16 decimals=2   an operator, its tensors as NAME=DIMS[:TYPE][:FORMAT], and its attributes
  Conv2d                           an operator alone starts from its example
  load FILE [N|NAME]               a case from a file
Change it, and see what moves:
  x=16x1024   x[0]=16   x=fp32     a tensor's dims, one extent, or its type; the rest stays
  decimals=3                       an attribute
  platform=950                     the chip
  ub_size=128K   core_count=8      one figure of the chip
  tiling.block_dim=8               a field of the tiling, to see what would follow
  ub_size=   undo                  drop a word; go back to the case before
Ask:
  tile                             the tiling key, block dim, workspace and tiling data
  explain                          why this strategy, each core's share, and how full each memory is
  run                              execute the tiling on this machine, and check the numbers
  sweep x[0]=1..512                where the tiling changes; or `sweep x=N,N N=1..4096:x2 platform=910B1,950`
  diff --to-platform 950           what another chip, --to-set or --to-plugin changes; it takes axes too, or files
  tune [FLAG...]                   search for a tiling whose estimate is better
  report FILE                      each row of a profile, with its tiling
  save FILE [--pin KEY,...]        append the case to FILE, with its result as what to expect
  check FILE                       whether the saved cases still give those results
  ops [OP]   platforms [NAME]      the operators and their inputs; the chips and their figures
  help [COMMAND]   quit
Words after a command count for it alone, and it takes its usual flags: `explain decimals=0 --html page.html`.
Tab completes, and the arrow keys recall lines.
)";

struct Line {
  Arguments changes;
  Arguments flags;
};

bool takes_assignment(const std::string& flag) {
  return flag == "--vary" || flag == "--where" || flag == "--input" || flag == "--golden" || flag == "--assert" ||
         flag == "--tiling" || flag == "--to-set" || flag == "--to-platform" || flag == "-D" || flag == "--define";
}

/// Separates changes to the case from a command's flags. `-p`, `--set` and the edits of `--tiling` count as changes.
/// After any other flag, an argument is a change only if it has an `=` and is not the value of a flag such as `--vary`.
Line split_line(std::span<const std::string> arguments) {
  Line line;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string& argument = arguments[index];
    if ((argument == "-p" || argument == "--platform" || argument == "--set") && index + 1 < arguments.size()) {
      line.changes.push_back(fmt::format("{}{}", argument == "--set" ? "" : "platform=", arguments[++index]));
    } else if (argument == "--tiling" && index + 1 < arguments.size() && !arguments[index + 1].starts_with('@')) {
      line.changes.push_back(fmt::format("{}{}", kEditPrefix, arguments[++index]));
    } else {
      const bool may_change =
          line.flags.empty() || (argument.find('=') != std::string::npos && !takes_assignment(arguments[index - 1]));
      (may_change && !argument.starts_with('-') ? line.changes : line.flags).push_back(argument);
    }
  }
  return line;
}

bool starts_case(std::span<const std::string> changes) {
  return !changes.empty() && changes.front().find('=') == std::string::npos;
}

/// Formats the new case's title, and each value of its result that differs from the old case's.
std::string movement_text(const Case& before, const Case& after, const Console& console) {
  const Result old_result = tile(before);
  const Result new_result = tile(after);
  if (!old_result.accepted() || !new_result.accepted()) return result_text(after, new_result, nullptr, console);

  Sheet sheet(console);
  sheet.add_heading(title_of(after));
  const Facts old_facts = assumption_facts(before, old_result);
  for (const Fact& fact : assumption_facts(after, new_result)) {
    if (fact.label == "platform" || std::ranges::count(old_facts, fact.text, &Fact::text) == 0) sheet.add({fact});
  }
  const Movement movement = movement_between(before, old_result, after, new_result);
  std::vector<Row> rows;
  rows.reserve(movement.changes.size());
  for (const auto& [name, was, now] : movement.changes) rows.push_back({name, fmt::format("{} -> {}", was, now)});
  if (movement.has_other_struct) rows.push_back({"tiling_data", "is another struct now; `tile` shows it"});
  for (const Hazard hazard : movement.gone_warnings) rows.push_back({"warning", fmt::format("{} is gone", hazard)});
  sheet.add_lines(rows.empty() ? "  nothing in the tiling moved\n" : table_text(rows, "  "));
  sheet.add(warning_facts("warning", new_result.warnings));
  return sheet.text();
}

[[noreturn]] void fail_unknown(const std::string& argument, const Catalogue& operators) {
  Names known(kShellCommands.begin(), kShellCommands.end());
  std::ranges::copy(operators.names(), std::back_inserter(known));
  fail("{}. `help` says what can be typed, and `ops --plugin FOLDER` adds your own operator",
       unknown_name("command or operator", argument, known));
}

}  // namespace

ExitCode Session::execute(Arguments arguments) {
  // A leading `tilecalc` is dropped so that a printed command can be pasted, and `set` because some people type it.
  if (!arguments.empty() && (arguments.front() == "tilecalc" || arguments.front() == "set")) {
    arguments.erase(arguments.begin());
  }
  if (arguments.empty()) return ExitCode::kFine;
  const std::string command = lower_case(arguments.front());
  const Arguments rest(arguments.begin() + 1, arguments.end());
  if (command == "quit" || command == "exit") {
    has_ended_ = true;
    return ExitCode::kFine;
  }
  const InputScope inputs_of_this_line;
  operators_.reload_changed();
  if (command == "tile" || command == "run" || command == "explain" || command == "tune") {
    return command_on_case(command, rest);
  }
  if (command == "show") return command_on_case("tile", rest);
  if (command == "check" && rest.empty() && !saved_path_.empty()) return dispatch(command, {saved_path_}, {});
  if (command == "report") return dispatch(command, defaults_, rest);
  if (command == "sweep") return command_on_axes(command, rest);
  if (command == "diff") return diff(rest);
  if (command == "check" || command == "ops" || command == "platforms") return dispatch(command, rest, {});
  if (command == "help" || command == "?") return help(rest.empty() ? "" : lower_case(rest.front()));
  change_case(command, arguments);
  return ExitCode::kFine;
}

void Session::change_case(const std::string& command, const Arguments& arguments) {
  const std::span rest = std::span(arguments).subspan(1);
  if (command == "load") {
    load(rest);
  } else if (command == "save") {
    save(rest);
  } else if (command == "undo") {
    undo();
  } else if (operators_.find(command) == nullptr && extension_of(command).starts_with(".json") &&
             starts_case(arguments)) {
    load(arguments);
  } else {
    show_change(arguments);
  }
}

ExitCode Session::diff(const Arguments& arguments) {
  const bool names_file =
      !arguments.empty() && is_on_disk(arguments.front()) && operators_.find(arguments.front()) == nullptr;
  return names_file ? dispatch("diff", defaults_, arguments) : command_on_axes("diff", arguments);
}

const CurrentCase& Session::current() const {
  if (cases_.empty()) fail("there is no case yet; type one, such as `Round x=8x1024:fp16`, or `help`");
  return cases_.back();
}

CurrentCase Session::case_with(std::span<const std::string> arguments) const {
  const Operator* op = starts_case(arguments) ? operators_.find(arguments.front()) : nullptr;
  if (starts_case(arguments) && op == nullptr) fail_unknown(arguments.front(), operators_);
  CurrentCase request = op != nullptr ? CurrentCase(*op, operators_) : current();
  if (op != nullptr) {
    for (const std::string& argument : split_line(defaults_).changes) request.change(argument);
    const Arguments example = split_arguments(op->example);
    if (arguments.size() == 1) request.change_all(std::span(example).subspan(1));
    arguments = arguments.subspan(1);
  }
  request.change_all(arguments);
  return request;
}

void Session::show_change(std::span<const std::string> arguments) {
  const auto [changes, flags] = split_line(arguments);
  if (!flags.empty()) fail("{} needs a command before it, such as tile or run", in_quotes(flags.front()));
  const CurrentCase next = case_with(changes);
  const Case request = next.read();
  const bool is_new = starts_case(changes);
  console_.print(is_new ? result_text(request, tile(request), nullptr, console_)
                        : movement_text(current().read(), request, console_));
  is_new ? start(next) : cases_.push_back(next);
}

void Session::start(const CurrentCase& request) {
  if (!cases_.empty() && !current().platform_arguments().empty() && request.platform_arguments().empty()) {
    console_.print(
        fmt::format("This is a new case, without {}.\n", printable(join(current().platform_arguments(), " "))));
  }
  cases_.push_back(request);
}

ExitCode Session::command_on_case(const std::string& command, std::span<const std::string> arguments) {
  const auto [changes, flags] = split_line(arguments);
  const CurrentCase next = case_with(changes);
  next.read();
  const ExitCode code = dispatch(command, next.command_arguments(), flags);
  if (starts_case(changes)) start(next);
  return code;
}

// Turns changes into axes: `core_count=8,16` becomes a `--vary`, and `x[0]=1..8` becomes `x[0]=x_0 --vary x_0=1..8`.
ExitCode Session::command_on_axes(const std::string& command, std::span<const std::string> arguments) {
  const auto [changes, given_flags] = split_line(arguments);
  const bool names_axes =
      std::ranges::any_of(given_flags, [](const std::string& flag) { return flag.starts_with("--vary"); });
  const Operator* named = changes.empty() ? nullptr : operators_.find(changes.front());
  const Operator& op = named != nullptr ? *named : current().op();
  // A single value would hold for both sides of a diff, so there it is a change of the case.
  const auto is_axis = [&](const std::string& argument) {
    return argument.find("..") != std::string::npos ||
           (!names_axes && (command == "sweep" || argument.find(',') != std::string::npos));
  };
  Arguments fixed;
  Arguments flags;
  for (const std::string& argument : changes) {
    const bool shapes_case = argument.find('=') == std::string::npos || argument.starts_with("name=") ||
                             is_tensor_of(op, argument.substr(0, argument.find_first_of("[=")));
    const size_t equals = argument.find('=');
    if (argument.find("]=") + 1 == equals &&
        (argument.find("..") != std::string::npos || argument.find(',') != std::string::npos)) {
      const std::string variable = join(split(argument.substr(0, equals - 1), "[-"), "_");
      fixed.push_back(argument.substr(0, equals + 1) + variable);
      flags.insert(flags.end(), {"--vary", variable + argument.substr(equals)});
    } else if (!shapes_case && is_axis(argument)) {
      flags.insert(flags.end(), {"--vary", argument});
    } else {
      fixed.push_back(argument);
    }
  }
  if (flags.empty() && !names_axes && command == "sweep") {
    fail("say what varies, as in `sweep x[0]=1..512` or `sweep core_count=8,16,32`");
  }
  std::ranges::copy(given_flags, std::back_inserter(flags));
  return dispatch(command, case_with(fixed).command_arguments(), flags);
}

void Session::load(std::span<const std::string> arguments) {
  if (arguments.empty()) fail("expected `load FILE`, with a case's number or name after it if the file has several");
  auto [changes, remarks] = load_case(arguments.front(), join(arguments.subspan(1), " "), operators_);
  // As in any command, -p and --set win over the case's own platform.
  std::ranges::copy(split_line(defaults_).changes, std::back_inserter(changes));
  show_change(changes);
  for (const std::string& remark : remarks) console_.print(remark + '\n');
}

void Session::save(std::span<const std::string> arguments) {
  const bool pins = arguments.size() == 3 && arguments[1] == "--pin";
  if ((arguments.size() != 1 && !pins) || arguments.front().starts_with('-')) {
    fail("expected `save FILE` or `save FILE --pin KEY,...`");
  }
  Arguments pinned;
  if (pins) read_pinned_keys(arguments.back(), operators_, pinned);
  if (std::ranges::any_of(pinned, is_key_of_run)) {
    fail("save does not run the case, so it cannot pin a key of run");
  }
  Case request = current().read();
  request.wants_log = pins_explanation(pinned);
  const Result result = tile(request);
  if (host_failure_among(result.warnings) != nullptr) fail("{}, which is not a result to expect", result.reason.text());
  if (result.is_unanswered) throw Error(result.reason.text());
  append_line(arguments.front(), json::to_line(recorded_case(request, result, nullptr, pinned)));
  saved_path_ = arguments.front();
  console_.print(fmt::format("saved, expecting {}; `check {}` compares it again\n",
                             result.accepted() ? result.strategy_name() : "that it is rejected",
                             printable(shell_quoted(saved_path_))));
}

void Session::undo() {
  if (cases_.size() < 2) fail("there is no earlier case");
  console_.print(movement_text(cases_.back().read(), cases_[cases_.size() - 2].read(), console_));
  cases_.pop_back();
}

ExitCode Session::help(const std::string& topic) {
  if (operators_.find(topic) != nullptr) return dispatch("ops", {topic}, {});
  for (const char* flagged : {"tile", "run", "explain", "sweep", "diff", "tune", "report", "check"}) {
    if (topic == flagged) return dispatch(topic, {}, {"--help"});
  }
  console_.print(kHelp);
  return ExitCode::kFine;
}

ExitCode Session::dispatch(const std::string& command, Arguments arguments, const Arguments& flags) {
  arguments.insert(arguments.begin(), command);
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return run_command_line(arguments, operators_, console_);
}

}  // namespace tilecalc::app
