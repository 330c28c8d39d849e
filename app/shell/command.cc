#include <unistd.h>

#include <algorithm>
#include <new>

#include "app/commands.h"
#include "app/common/interruption.h"
#include "app/shell/completion.h"
#include "app/shell/line_editor.h"
#include "app/shell/session.h"
#include "lib/base/files/line_reader.h"
#include "lib/base/system/process.h"
#include "lib/formats/cases/shorthand.h"

namespace tilecalc::app {
namespace {

/// An error ends the line, and not the session.
ExitCode attempt(Session& session, const std::function<Session::Words()>& words, const Place& place, Console& console) {
  try {
    return session.execute(words());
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

/// Forgives blanks around an equals sign and after a comma, and reads ~/ as a shell would.
Session::Words words_of(std::string_view line) {
  if (trim(line).starts_with('#') || trim(line).starts_with("//")) return {};
  Session::Words words;
  bool goes_on = false;
  for (const std::string& word : split_arguments(line)) {
    if (!goes_on && (words.empty() || !word.starts_with('='))) words.emplace_back();
    words.back() += word.starts_with("~/") ? fmt::format("{}{}", environment("HOME"), word.substr(1)) : word;
    goes_on = word == "=" || word.ends_with(',');
  }
  return words;
}

void converse(Session& session, Console& console) {
  LineEditor editor(
      [&](std::string_view before, std::string_view typed) { return completions(before, typed, session.op()); },
      kCompletionBreaks);
  console.print("Type a case, such as `Round x=8x1024:fp16`, or `help`.\n");
  while (!session.has_ended()) {
    console.flush();
    const auto line = editor.read(fmt::format("{}> ", session.op() != nullptr ? session.op()->name : "tilecalc"));
    if (!line) return;
    const Interruption interruption;
    attempt(session, [&] { return words_of(*line); }, {}, console);
  }
}

/// Returns the worst of the lines' exit codes.
ExitCode follow_script(Session& session, Console& console) {
  LineReader lines(InputFile::standard_input(), [&] { console.flush(); });
  ExitCode worst = ExitCode::kFine;
  while (!session.has_ended() && worst != ExitCode::kInterrupted) {
    const auto line = lines.next();
    if (!line) break;
    const Place place{.file = lines.name(), .line = lines.line_number()};
    worst = std::max(worst, attempt(session, [&] { return words_of(*line); }, place, console));
  }
  return worst;
}

}  // namespace

ExitCode shell_command(const CaseOptions& options, Console& console) {
  Session session(options.override_arguments, console);
  const auto first_case = [&] {
    return options.arguments.size() == 1 ? split_arguments(options.arguments.front()) : options.arguments;
  };
  const ExitCode first = attempt(session, first_case, {}, console);
  if (isatty(STDIN_FILENO) == 0) return std::max(first, follow_script(session, console));
  converse(session, console);
  return ExitCode::kFine;
}

}  // namespace tilecalc::app
