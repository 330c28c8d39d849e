#include "app/shell/session.h"

#include <algorithm>

#include "app/command_line.h"
#include "app/common/catalogue.h"
#include "app/common/flag_values.h"
#include "app/common/result_text.h"
#include "app/shell/movement.h"
#include "lib/analysis/check/recorded_case.h"
#include "lib/analysis/explain/explain.h"
#include "lib/base/files/file.h"
#include "lib/base/json/write.h"
#include "lib/formats/cases/shorthand.h"
#include "lib/formats/results/expectation.h"
#include "lib/tiling/tile.h"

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
  sweep x[0]=1..512                where the tiling changes; or `sweep x=N,N N=1..4096:x2 platform=910B1,950`
  save FILE [--pin tiling_data]    append the case to FILE, with its result as what to expect
  check FILE                       whether the saved cases still give those results
  ops [OP]   platforms [NAME]      the operators and their inputs; the chips and their figures
  help [COMMAND]   quit
Words after a command count for it alone, and it takes its usual flags: `explain decimals=0 --html page.html`.
Tab completes, and the arrow keys recall lines.
)";

struct Line {
  Words changes;
  Words flags;
};

bool takes_assignment(const std::string& flag) {
  return flag == "--vary" || flag == "--where" || flag == "--input" || flag == "--golden";
}

/// `-p` and `--set` become changes. After any other flag, so does only an assignment that is not a flag's value.
Line parted(std::span<const std::string> words) {
  Line line;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    if ((word == "-p" || word == "--platform" || word == "--set") && index + 1 < words.size()) {
      line.changes.push_back(fmt::format("{}{}", word == "--set" ? "" : "platform=", words[++index]));
    } else {
      const bool may_change =
          line.flags.empty() || (word.find('=') != std::string::npos && !takes_assignment(words[index - 1]));
      (may_change && !word.starts_with('-') ? line.changes : line.flags).push_back(word);
    }
  }
  return line;
}

bool starts_case(std::span<const std::string> changes) {
  return !changes.empty() && changes.front().find('=') == std::string::npos;
}

ExitCode dispatch(const std::string& command, const Words& arguments, const Words& flags, Console& console) {
  std::vector<const char*> argv = {"tilecalc", command.c_str()};
  for (const Words* words : {&arguments, &flags}) {
    for (const std::string& word : *words) argv.push_back(word.c_str());
  }
  return run_command_line(static_cast<int>(argv.size()), argv.data(), console);
}

ExitCode help(const std::string& topic, Console& console) {
  if (find_operator(known_operators(), topic) != nullptr) return dispatch("ops", {topic}, {}, console);
  for (const char* flagged : {"tile", "run", "explain", "sweep", "check"}) {
    if (topic == flagged) return dispatch(topic, {}, {"--help"}, console);
  }
  console.print(kHelp);
  return ExitCode::kFine;
}

[[noreturn]] void fail_unknown(const std::string& word) {
  Names known(kShellCommands.begin(), kShellCommands.end());
  for (const Operator* op : known_operators()) known.push_back(op->name);
  fail("{}. `help` says what can be typed", unknown_name("command or operator", word, known));
}

}  // namespace

ExitCode Session::execute(Words words) {
  // So that a line which tilecalc printed can be pasted. And some people say `set`.
  if (!words.empty() && (words.front() == "tilecalc" || words.front() == "set")) words.erase(words.begin());
  if (words.empty()) return ExitCode::kFine;
  const std::string command = lower_case(words.front());
  const Words rest(words.begin() + 1, words.end());
  if (command == "tile" || command == "run" || command == "explain") return on_case(command, rest);
  if (command == "show") return on_case("tile", rest);
  if (command == "check" && rest.empty() && !saved_path_.empty()) return dispatch(command, {saved_path_}, {}, console_);
  if (command == "sweep") return sweep(rest);
  if (command == "check" || command == "ops" || command == "platforms") return dispatch(command, rest, {}, console_);
  if (command == "help" || command == "?") return help(rest.empty() ? "" : lower_case(rest.front()), console_);
  if (command == "quit" || command == "exit") {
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
  const Operator* op = starts_case(words) ? find_operator(known_operators(), words.front()) : nullptr;
  if (starts_case(words) && op == nullptr) fail_unknown(words.front());
  CurrentCase request = op != nullptr ? CurrentCase(*op) : current();
  if (op != nullptr) {
    for (const std::string& word : parted(defaults_).changes) request.change(word);
    const Words example = split_arguments(op->example);
    if (words.size() == 1) {
      request.change_all(std::span(example).subspan(1));
    }
    words = words.subspan(1);
  }
  request.change_all(words);
  return request;
}

void Session::show_change(std::span<const std::string> words) {
  const auto [changes, flags] = parted(words);
  if (!flags.empty()) fail("{} needs a command before it, such as tile or run", in_quotes(flags.front()));
  const CurrentCase next = changed(changes);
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

ExitCode Session::on_case(const std::string& command, std::span<const std::string> words) {
  const auto [changes, flags] = parted(words);
  const CurrentCase next = changed(changes);
  next.read();
  const ExitCode code = dispatch(command, next.arguments(), flags, console_);
  if (starts_case(changes)) start(next);
  return code;
}

ExitCode Session::sweep(std::span<const std::string> words) {
  const auto [changes, given_flags] = parted(words);
  const bool names_axes =
      std::ranges::any_of(given_flags, [](const std::string& flag) { return flag.starts_with("--vary"); });
  const Operator* named = changes.empty() ? nullptr : find_operator(known_operators(), changes.front());
  const Operator& op = named != nullptr ? *named : current().op();
  Words own;
  Words flags;
  for (const std::string& word : changes) {
    const bool shapes_case = word.find('=') == std::string::npos || word.starts_with("name=") ||
                             is_tensor_of(op, word.substr(0, word.find_first_of("[=")));
    const size_t equals = word.find('=');
    if (word.find("]=") + 1 == equals &&
        (word.find("..") != std::string::npos || word.find(',') != std::string::npos)) {
      const std::string variable = join(split(word.substr(0, equals - 1), "[-"), "_");
      own.push_back(word.substr(0, equals + 1) + variable);
      flags.insert(flags.end(), {"--vary", variable + word.substr(equals)});
    } else if (!shapes_case && (!names_axes || word.find("..") != std::string::npos)) {
      flags.insert(flags.end(), {"--vary", word});
    } else {
      own.push_back(word);
    }
  }
  if (flags.empty() && !names_axes) fail("say what varies, as in `sweep x[0]=1..512` or `sweep core_count=8,16,32`");
  std::ranges::copy(given_flags, std::back_inserter(flags));
  return dispatch("sweep", changed(own).arguments(), flags, console_);
}

void Session::save(std::span<const std::string> words) {
  const bool pins = words.size() == 3 && words[1] == "--pin";
  if ((words.size() != 1 && !pins) || words.front().starts_with('-')) {
    fail("expected `save FILE` or `save FILE --pin KEY,...`");
  }
  Words pinned;
  if (pins) read_pinned_keys(words.back(), pinned);
  if (std::ranges::any_of(pinned, [](const std::string& key) { return key.starts_with("run."); })) {
    fail("save does not run the case, so it cannot pin a key of run");
  }
  const Case request = current().read();
  const Result result = pins_explanation(pinned) ? tile_to_explain(request) : tile(request);
  if (host_failure_among(result.warnings) != nullptr) fail("{}, which is not a result to expect", result.reason.text());
  append_line(words.front(), json::to_line(recorded_case(request, result, nullptr, pinned)));
  saved_path_ = words.front();
  console_.print(fmt::format("saved, expecting {}; `check {}` compares it again\n",
                             result.accepted() ? result.strategy_name() : "that it is rejected",
                             printable(shell_quoted(saved_path_))));
}

void Session::undo() {
  if (cases_.size() < 2) fail("there is no earlier case");
  console_.print(movement_text(cases_.back().read(), cases_[cases_.size() - 2].read(), console_));
  cases_.pop_back();
}

}  // namespace tilecalc::app
