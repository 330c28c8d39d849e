#include <algorithm>

#include "app/common/candidates.h"
#include "app/common/command.h"
#include "lib/formats/results/result_keys.h"

namespace tilecalc::app {
namespace {

constexpr std::string_view kBashScript =
#include "bash_completion.inc"
    ;
constexpr std::string_view kZshScript =
#include "zsh_completion.inc"
    ;

/// The completions for the name under the cursor. If `files` is set, bash or zsh adds the names of files.
struct Offer {
  Candidates names{};
  bool files = false;
};

Offer offer_of(const Names& names, std::string_view suffix = "") {
  Offer offer;
  add_candidates(offer.names, names, suffix);
  return offer;
}

/// The argument under the cursor, split before its last name: "x=8:fp" is "x=8:" and "fp".
struct Cursor {
  std::string_view before;
  std::string_view typed;
};

Cursor cut(std::string_view argument) {
  const size_t start = argument.find_last_of("=:,@") + 1;
  return {.before = argument.substr(0, start), .typed = argument.substr(start)};
}

Offer axis_names(const Cursor& cursor, const Operator* op) {
  Offer offer = offer_of(figure_candidates(cursor.typed), "=");
  offer.names.emplace_back("platform=");
  if (op != nullptr) add_candidates(offer.names, names_of(op->signature.attributes), "=");
  return offer;
}

Offer tensor_files(std::string_view flag, const Cursor& cursor, const Operator* op) {
  if (!cursor.before.empty()) return {.files = true};
  if (op == nullptr) return {};
  return offer_of(names_of(flag == "--golden" ? op->signature.outputs : op->signature.inputs), "=");
}

/// Completes the value of a flag. The name that the help gives that value, such as "FILE", tells what kind it is.
Offer flag_value(std::string_view flag, std::string_view value_name, const Cursor& cursor, const Operator* op,
                 const Catalogue& operators) {
  if (value_name == "P") return {.names = platform_candidates(cursor.typed), .files = true};
  if (std::ranges::count(Names{"FILE", "DIR", "FOLDER", "PATH", "CASE"}, value_name) > 0) return {.files = true};
  if (value_name == "FIELD=VALUE|@FILE") {
    return cursor.before.empty() ? offer_of({"block_dim", "tiling_key", "workspace_size"}, "=")
                                 : Offer{.files = cursor.before == "@"};
  }
  if (value_name == "NAME=FILE") return tensor_files(flag, cursor, op);
  if (value_name == "SOC") return offer_of(soc_names());
  if (value_name == "CODE,...") return offer_of(hazard_codes());
  if (value_name == "KEY,...") return {.names = ResultKeys(operators).paths_beside(cursor.typed)};
  if (value_name == "FIELD=VALUE" && cursor.before.empty()) return offer_of(figure_candidates(cursor.typed), "=");
  if (value_name == "NAME=VALUES") {
    return cursor.before.empty() ? axis_names(cursor, op)
                                 : Offer{.names = value_candidates(cursor.before, cursor.typed, op)};
  }
  Names choices = split(value_name, "|");
  std::erase(choices, "N");
  return value_name.find('|') != std::string_view::npos ? offer_of(choices) : Offer();
}

Offer shorthand_argument(const Names& arguments, const Cursor& cursor, const Operator& op) {
  if (cursor.before.ends_with('@')) return {.files = true};
  if (!cursor.before.empty()) return {.names = value_candidates(cursor.before, cursor.typed, &op)};
  Offer offer = offer_of(names_of(op.signature.inputs), "=");
  add_candidates(offer.names, names_of(op.signature.attributes), "=");
  std::erase_if(offer.names, [&](const std::string& name) {
    return std::ranges::any_of(arguments, [&](std::string_view given) { return given.starts_with(name); });
  });
  return offer;
}

/// Completes an argument that is neither a flag nor a flag's value. `arguments` start with the command.
Offer plain_argument(const Names& arguments, const Cursor& cursor, const Catalogue& operators) {
  const std::string_view command = arguments.front();
  if (command == "completion") return offer_of({"bash", "zsh"});
  if (command == "platforms") return {.names = platform_candidates(cursor.typed), .files = true};
  if (command == "check" || command == "import" || command == "report" || command == "build") return {.files = true};
  const Operator* op = operator_among(arguments, operators);
  if (op == nullptr) {
    return {.names = offer_of(operators.names()).names, .files = command != "ops" && command != "shell"};
  }
  return command == "decode" || command == "ops" ? Offer{.files = command == "decode"}
                                                 : shorthand_argument(arguments, cursor, *op);
}

template <class Map>
Names keys_of(const Map& map) {
  Names keys;
  for (const auto& item : map) keys.emplace_back(item.first);
  return keys;
}

/// `arguments` follow the program's name, and `last` is the one under the cursor.
Offer offer_for(const Names& arguments, std::string_view last, const FlagsByCommand& commands,
                const Catalogue& operators) {
  if (arguments.empty()) return offer_of(last.starts_with('-') ? Names{"--help", "--version"} : keys_of(commands));
  const auto command = commands.find(arguments.front());
  if (command == commands.end()) return {};
  const ValueNames& flags = command->second;
  std::string_view name = arguments.back();
  if (const size_t equals = last.find('='); last.starts_with("--") && equals != std::string_view::npos) {
    name = last.substr(0, equals);
    last.remove_prefix(equals + 1);
  }
  if (const auto flag = flags.find(name); flag != flags.end() && !flag->second.empty()) {
    return flag_value(name, flag->second, cut(last), operator_among(arguments, operators), operators);
  }
  return last.starts_with('-') ? offer_of(keys_of(flags)) : plain_argument(arguments, cut(last), operators);
}

std::string answer(std::string_view line, const FlagsByCommand& commands, const Catalogue& operators) {
  Names arguments = split(line, " \t\n");
  const std::string_view last = arguments.back();
  arguments.pop_back();
  std::erase_if(arguments, [](std::string_view each) { return each.empty() || each == "\\"; });
  if (!arguments.empty()) arguments.erase(arguments.begin());
  Offer offer = offer_for(arguments, last, commands, operators);
  const auto [before, typed] = cut(last);
  keep_matches(offer.names, typed);
  std::string text = offer.files ? "files\n" : "names\n";
  for (const std::string& name : offer.names) text += fmt::format("{}{}\n", before, name);
  return text;
}

struct Options {
  std::string_view script;  // empty if neither bash nor zsh is named
  std::optional<std::string> line;
  std::function<FlagsByCommand()> list_commands;  // called only once every command has declared its flags
};

ExitCode complete(const Options& options, const Context& context) {
  const auto& [script, line, list_commands] = options;
  if (!line && script.empty()) fail("name the shell: bash or zsh");
  context.console.print(line ? answer(*line, list_commands(), context.operators) : std::string(script));
  return ExitCode::kFine;
}

void add_flags(Flags& flags, Context& /*context*/, Options& options) {
  flags.argument("SHELL", "bash or zsh", [&](Flags::Text name) {
    options.script = read_choice(name, {"bash", "zsh"}) == 0 ? kBashScript : kZshScript;
  });
  flags.value("--line", "TEXT", "What the scripts ask: the words that could end this command line",
              [&](Flags::Text text) { options.line = text; });
  options.list_commands = [flags] { return flags.of_every_command(); };
}

}  // namespace

Action completion_command(Flags& flags, Context& context) {
  return declare_command(flags, context, add_flags, complete);
}

}  // namespace tilecalc::app
