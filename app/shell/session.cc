#include "app/shell/session.h"

#include <algorithm>

#include "app/command_line.h"
#include "app/result_text.h"
#include "app/shell/movement.h"
#include "lib/cases/case_writer.h"
#include "lib/cases/words.h"
#include "lib/files/file.h"
#include "lib/json/write.h"
#include "lib/results/expectation.h"
#include "lib/results/result_json.h"
#include "lib/tiling/tile.h"
#include "ops/operators.h"

namespace tilecalc::app {
namespace {

using Words = Session::Words;

constexpr std::string_view kHelp = R"(Set a case:
  Round x=8x1024:fp16 decimals=2   an operator, its tensors as NAME=DIMS[:TYPE][:FORMAT], and its attributes
  Conv2d                           an operator alone starts from its example
Change it, and see what moves:
  x=16x1024   x[0]=16   x=fp32     a tensor's dims, one extent, or its type; the rest stays
  decimals=3                       an attribute
  platform=950                     the chip
  ub_size=128K   core_count=8      one figure of the chip
  ub_size=   undo                  drop a word; go back to the case before
Ask:
  tile                             the tiling key, block dim, workspace and tiling data
  explain                          why this strategy, each core's share, and how full each memory is
  run                              execute the tiling on this machine, and check the numbers
  sweep x[0]=N N=1..512            where the tiling changes; or `sweep ub_size=64K..256K:32K`
  save FILE                        append the case to FILE, with its result as what to expect
  check FILE                       whether the saved cases still give those results
  ops [OP]   platforms [NAME]      the operators and their inputs; the chips and their figures
  help [COMMAND]   quit
Commands take their usual flags, as in `explain --html page.html`. Tab completes, and the arrow keys recall lines.
)";

struct Line {
  Words changes;
  Words flags;
};

/// `-p` and `--set` become changes, wherever they are. From the first other flag on, words are the command's.
Line parted(std::span<const std::string> words) {
  Line line;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    if ((word == "-p" || word == "--platform" || word == "--set") && index + 1 < words.size()) {
      line.changes.push_back(fmt::format("{}{}", word == "--set" ? "" : "platform=", words[++index]));
    } else {
      (word.starts_with('-') || !line.flags.empty() ? line.flags : line.changes).push_back(word);
    }
  }
  return line;
}

ExitCode dispatch(const std::string& command, const Words& arguments, const Words& flags, Console& console) {
  std::vector<const char*> argv = {"tilecalc", command.c_str()};
  for (const Words* words : {&arguments, &flags}) {
    for (const std::string& word : *words) argv.push_back(word.c_str());
  }
  return run_command_line(static_cast<int>(argv.size()), argv.data(), console);
}

[[noreturn]] void fail_unknown(const std::string& word) {
  Names known(kShellCommands.begin(), kShellCommands.end());
  for (const Operator* op : built_in_operators()) known.push_back(op->name);
  fail("{}. `help` says what can be typed", unknown_name("command or operator", word, known));
}

}  // namespace

ExitCode Session::execute(Words words) {
  // So that a line which tilecalc printed can be pasted.
  if (!words.empty() && words.front() == "tilecalc") words.erase(words.begin());
  if (words.empty()) return ExitCode::kFine;
  const std::string command = lower_case(words.front());
  const Words rest(words.begin() + 1, words.end());
  if (command == "tile" || command == "run" || command == "explain") return on_case(command, rest);
  if (command == "sweep") return sweep(rest);
  if (command == "check" || command == "ops" || command == "platforms") return dispatch(command, rest, {}, console_);
  if (command == "help" || command == "?") {
    const std::string topic = rest.empty() ? "" : lower_case(rest.front());
    if (find_operator(built_in_operators(), topic) != nullptr) return dispatch("ops", {topic}, {}, console_);
    for (const char* flagged : {"tile", "run", "explain", "sweep", "check"}) {
      if (topic == flagged) return dispatch(topic, {}, {"--help"}, console_);
    }
    console_.print(kHelp);
  } else if (command == "quit" || command == "exit") {
    has_ended_ = true;
  } else if (command == "save") {
    save(rest);
  } else if (command == "undo") {
    undo();
  } else {
    show_change(words);
  }
  return ExitCode::kFine;
}

const CurrentCase& Session::current() const {
  if (cases_.empty()) fail("there is no case yet; type one, such as `Round x=8x1024:fp16`, or `help`");
  return cases_.back();
}

CurrentCase Session::changed(std::span<const std::string> words) const {
  const bool names_operator = !words.empty() && words.front().find('=') == std::string::npos;
  const Operator* op = names_operator ? find_operator(built_in_operators(), words.front()) : nullptr;
  if (names_operator && op == nullptr && (words.size() == 1 || !words[1].starts_with('='))) fail_unknown(words.front());
  CurrentCase request = op != nullptr ? CurrentCase(*op) : current();
  if (op != nullptr) {
    for (const std::string& word : parted(defaults_).changes) request.change(word);
    const Words example = split_words(op->example);
    if (words.size() == 1)
      std::for_each(example.begin() + 1, example.end(), [&](const auto& word) { request.change(word); });
    words = words.subspan(1);
  }
  for (const std::string& word : words) request.change(word);
  return request;
}

void Session::show_change(std::span<const std::string> words) {
  const auto [changes, flags] = parted(words);
  if (!flags.empty()) fail("{} needs a command before it, such as tile or run", in_quotes(flags.front()));
  const CurrentCase next = changed(changes);
  const Case request = next.read();
  const bool is_new = changes.front().find('=') == std::string::npos;
  console_.print(is_new ? result_text(request, tile(request), nullptr, console_)
                        : movement_text(current().read(), request, console_));
  cases_.push_back(next);
}

ExitCode Session::on_case(const std::string& command, std::span<const std::string> words) {
  const auto [changes, flags] = parted(words);
  const CurrentCase next = changed(changes);
  next.read();
  const ExitCode code = dispatch(command, next.arguments(), flags, console_);
  if (!changes.empty()) cases_.push_back(next);
  return code;
}

ExitCode Session::sweep(std::span<const std::string> words) {
  const auto [changes, given_flags] = parted(words);
  const bool names_axes =
      std::ranges::any_of(given_flags, [](const std::string& flag) { return flag.starts_with("--vary"); });
  const Operator* named = changes.empty() ? nullptr : find_operator(built_in_operators(), changes.front());
  const Operator& op = named != nullptr ? *named : current().op();
  Words own;
  Words flags;
  for (const std::string& word : changes) {
    const bool shapes_case = word.find('=') == std::string::npos || word.starts_with("name=") ||
                             is_tensor_of(op, word.substr(0, word.find_first_of("[=")));
    if (!shapes_case && (!names_axes || word.find("..") != std::string::npos)) {
      flags.insert(flags.end(), {"--vary", word});
    } else {
      own.push_back(word);
    }
  }
  if (flags.empty() && !names_axes)
    fail("say what varies, as in `sweep x[0]=N N=1..512` or `sweep core_count=8,16,32`");
  std::ranges::copy(given_flags, std::back_inserter(flags));
  return dispatch("sweep", changed(own).arguments(), flags, console_);
}

void Session::save(std::span<const std::string> words) {
  if (words.size() != 1) fail("save takes the name of one file, as in `save cases.jsonl`");
  const Case request = current().read();
  json::Value object = case_json(request);
  object.add("expect", new_expectation(result_json(request, tile(request)), {}));
  append_line(words.front(), json::to_line(object));
  console_.print(fmt::format("saved; `check {}` compares it again\n", printable(shell_word(words.front()))));
}

void Session::undo() {
  if (cases_.size() < 2) fail("there is no earlier case");
  console_.print(movement_text(cases_.back().read(), cases_[cases_.size() - 2].read(), console_));
  cases_.pop_back();
}

}  // namespace tilecalc::app
