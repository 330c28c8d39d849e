#include <unistd.h>

#include <algorithm>
#include <new>
#include <optional>
#include <string>
#include <string_view>

#include "app/common/candidates.h"
#include "app/common/interruption.h"
#include "app/common/shared_flags.h"
#include "app/shell/line_editor.h"
#include "app/shell/session.h"
#include "lib/base/files/line_reader.h"
#include "lib/base/system/process.h"
#include "lib/formats/cases/shorthand.h"

namespace tilecalc::app {
namespace {

/// Completes a new argument, which is `typed` so far. `arguments` are those before it on the line.
Candidates candidates_after(const Names& arguments, std::string_view typed, const Operator* op,
                            const Catalogue& operators) {
  if (!arguments.empty() &&
      (arguments.back() == "-p" || arguments.back() == "--platform" || arguments.back() == "platforms")) {
    return platform_candidates(typed);
  }
  Candidates candidates;
  const bool wants_topic = arguments.size() == 1 && (arguments.front() == "help" || arguments.front() == "ops");
  if (arguments.empty() || arguments == Names{"help"}) {
    add_candidates(candidates, Names(kShellCommands.begin(), kShellCommands.end()));
  }
  if (arguments.empty() || (arguments.size() == 1 && std::ranges::count(kShellCommands, arguments.front()) > 0)) {
    add_candidates(candidates, operators.names());
  }
  if (op != nullptr && !wants_topic) {
    add_candidates(candidates, argument_names(op->signature), "=");
    add_candidates(candidates, figure_candidates(typed), "=");
  }
  return candidates;
}

/// The name to complete starts after the last of these characters.
constexpr std::string_view kCompletionBreaks = " \t=:,";

/// Returns what `typed` could become after the text `before` it, or nullopt if the editor should complete a file's
/// name. `current` is the operator of the current case, or null.
std::optional<Candidates> completions(std::string_view before, std::string_view typed, const Operator* current,
                                      const Catalogue& operators) {
  Names arguments = split(before, " \t");
  const std::string_view argument = arguments.back();
  arguments.pop_back();
  std::erase(arguments, "");
  const bool takes_files = !arguments.empty() && (arguments.front() == "save" || arguments.front() == "load" ||
                                                  arguments.front() == "check" || arguments.front() == "report" ||
                                                  arguments.back() == "--html");
  if (takes_files) return std::nullopt;

  const Operator* named = operator_among(arguments, operators);
  const Operator* op = named != nullptr ? named : current;
  Candidates candidates =
      argument.empty() ? candidates_after(arguments, typed, op, operators) : value_candidates(argument, typed, op);
  keep_matches(candidates, typed);
  return candidates;
}

/// Executes one line and reports any error, so that the session goes on. `arguments` splits the line, and may throw.
ExitCode try_line(Session& session, const std::function<Session::Arguments()>& arguments, const Place& place,
                  Console& console) {
  try {
    return session.execute(arguments());
  } catch (const Error& error) {
    console.complain(message_prefix(place) + error.what());
  } catch (const Interrupted&) {
    console.complain("interrupted");
    return ExitCode::kInterrupted;
  } catch (const std::bad_alloc&) {
    console.complain(message_prefix(place) + "out of memory");
  }
  return ExitCode::kError;
}

/// Splits a line into arguments. It skips a comment, expands `~/`, and reads `x = 8, 16` as `x=8,16`.
Session::Arguments arguments_of(std::string_view line) {
  if (trim(line).starts_with('#') || trim(line).starts_with("//")) return {};
  Session::Arguments arguments;
  bool joins_next = false;
  for (const std::string& argument : split_arguments(line)) {
    if (!joins_next && (arguments.empty() || !argument.starts_with('='))) arguments.emplace_back();
    arguments.back() +=
        argument.starts_with("~/") ? fmt::format("{}{}", environment("HOME"), argument.substr(1)) : argument;
    joins_next = argument == "=" || argument.ends_with(',');
  }
  return arguments;
}

void run_prompt(Session& session, const Catalogue& operators, Console& console) {
  LineEditor editor([&](std::string_view before,
                        std::string_view typed) { return completions(before, typed, session.op(), operators); },
                    kCompletionBreaks);
  console.print("Type a case, such as `Round x=8x1024:fp16`, or `help`.\n");
  while (!session.has_ended()) {
    console.flush();
    const auto line = editor.read(fmt::format("{}> ", session.op() != nullptr ? session.op()->name : "tilecalc"));
    if (!line) return;
    const Interruption interruption;
    try_line(session, [&] { return arguments_of(*line); }, {}, console);
  }
}

/// Executes the lines of standard input, and returns the worst of their exit codes.
ExitCode follow_script(Session& session, Console& console) {
  LineReader lines(InputFile::standard_input(), [&] { console.flush(); });
  ExitCode worst = ExitCode::kFine;
  while (!session.has_ended() && worst != ExitCode::kInterrupted) {
    const auto line = lines.next();
    if (!line) break;
    const Place place{.file = lines.name(), .line = lines.line_number()};
    worst = std::max(worst, try_line(session, [&] { return arguments_of(*line); }, place, console));
  }
  return worst;
}

ExitCode run_shell(const CaseOptions& options, const Context& context) {
  Console& console = context.console;
  Session session(options.override_arguments, context.operators, console);
  const auto first_case = [&] {
    return options.arguments.size() == 1 ? split_arguments(options.arguments.front()) : options.arguments;
  };
  const ExitCode first = try_line(session, first_case, {}, console);
  if (isatty(STDIN_FILENO) == 0) return std::max(first, follow_script(session, console));
  run_prompt(session, context.operators, console);
  return ExitCode::kFine;
}

void add_flags(Flags& flags, Context& context, CaseOptions& options) {
  flags.arguments("CASES", "A case to start with, in shorthand or from a file", options.arguments);
  add_platform_flags(flags, context, options);
}

}  // namespace

Action shell_command(Flags& flags, Context& context) { return declare_command(flags, context, add_flags, run_shell); }

}  // namespace tilecalc::app
