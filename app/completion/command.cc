#include <algorithm>

#include "app/commands.h"
#include "app/common/candidates.h"
#include "app/common/catalogue.h"
#include "lib/formats/results/result_keys.h"

namespace tilecalc::app {
namespace {

constexpr std::string_view kBashScript =
#include "bash_completion.inc"
    ;
constexpr std::string_view kZshScript =
#include "zsh_completion.inc"
    ;

/// What a name could become.
struct Offer {
  Candidates names{};
  bool files = false;
};

Offer offer_of(const Names& names, std::string_view suffix = "") {
  Offer offer;
  add_candidates(offer.names, names, suffix);
  return offer;
}

/// The word under the cursor, cut before its last name.
struct Word {
  std::string_view before;
  std::string_view typed;
};

Word cut(std::string_view word) {
  const size_t start = word.find_last_of("=:,@") + 1;
  return {.before = word.substr(0, start), .typed = word.substr(start)};
}

Offer axis_names(const Operator* op) {
  Offer offer = offer_of(figure_names(), "=");
  offer.names.emplace_back("platform=");
  if (op != nullptr) add_candidates(offer.names, names_of(op->signature.attributes), "=");
  return offer;
}

Offer tensor_files(std::string_view flag, const Word& word, const Operator* op) {
  if (!word.before.empty()) return {.files = true};
  if (op == nullptr) return {};
  return offer_of(names_of(flag == "--golden" ? op->signature.outputs : op->signature.inputs), "=");
}

/// By the name that help gives the value.
Offer flag_value(std::string_view flag, std::string_view value_name, const Word& word, const Operator* op) {
  if (value_name == "P") return {.names = platform_candidates(word.typed), .files = true};
  if (value_name == "FILE" || value_name == "DIR" || value_name == "CASE") return {.files = true};
  if (value_name == "NAME=FILE") return tensor_files(flag, word, op);
  if (value_name == "SOC") return offer_of(soc_names());
  if (value_name == "CODE,...") return offer_of(hazard_codes());
  if (value_name == "KEY,...") return {.names = ResultKeys(known_operators()).paths_beside(word.typed)};
  if (value_name == "FIELD=VALUE" && word.before.empty()) return offer_of(figure_names(), "=");
  if (value_name == "NAME=VALUES") {
    return word.before.empty() ? axis_names(op) : Offer{.names = value_candidates(word.before, word.typed, op)};
  }
  Names choices = split(value_name, "|");
  std::erase(choices, "N");
  return value_name.find('|') != std::string_view::npos ? offer_of(choices) : Offer();
}

Offer case_word(const Names& words, const Word& word, const Operator& op) {
  if (word.before.ends_with('@')) return {.files = true};
  if (!word.before.empty()) return {.names = value_candidates(word.before, word.typed, &op)};
  Offer offer = offer_of(names_of(op.signature.inputs), "=");
  add_candidates(offer.names, names_of(op.signature.attributes), "=");
  std::erase_if(offer.names, [&](const std::string& name) {
    return std::ranges::any_of(words, [&](std::string_view given) { return given.starts_with(name); });
  });
  return offer;
}

/// `words` start with the command.
Offer argument(const Names& words, const Word& word) {
  const std::string_view command = words.front();
  if (command == "completion") return offer_of({"bash", "zsh"});
  if (command == "platforms") return {.names = platform_candidates(word.typed), .files = true};
  if (command == "check" || command == "import" || command == "build") return {.files = true};
  const Operator* op = operator_among(words);
  if (op == nullptr) {
    return {.names = offer_of(operator_names(known_operators())).names,
            .files = command != "ops" && command != "shell"};
  }
  return command == "decode" || command == "ops" ? Offer{.files = command == "decode"} : case_word(words, word, *op);
}

template <class Map>
Names keys_of(const Map& map) {
  Names keys;
  for (const auto& item : map) keys.emplace_back(item.first);
  return keys;
}

/// `words` follow the program's name, and `last` is the one under the cursor.
Offer offer_for(const Names& words, std::string_view last, const CompletionOptions& options) {
  if (words.empty()) return offer_of(last.starts_with('-') ? Names{"--help", "--version"} : keys_of(options.commands));
  const auto command = options.commands.find(words.front());
  if (command == options.commands.end()) return {};
  const Flags& flags = command->second;
  std::string_view name = words.back();
  if (const size_t equals = last.find('='); last.starts_with("--") && equals != std::string_view::npos) {
    name = last.substr(0, equals);
    last.remove_prefix(equals + 1);
  }
  if (const auto flag = flags.find(name); flag != flags.end() && !flag->second.empty()) {
    return flag_value(name, flag->second, cut(last), operator_among(words));
  }
  return last.starts_with('-') ? offer_of(keys_of(flags)) : argument(words, cut(last));
}

std::string answer(std::string_view line, const CompletionOptions& options) {
  Names words = split(line, " \t\n");
  const std::string_view last = words.back();
  words.pop_back();
  std::erase_if(words, [](std::string_view word) { return word.empty() || word == "\\"; });
  if (!words.empty()) words.erase(words.begin());
  Offer offer = offer_for(words, last, options);
  const auto [before, typed] = cut(last);
  keep_matches(offer.names, typed);
  std::string text = offer.files ? "files\n" : "names\n";
  for (const std::string& name : offer.names) text += fmt::format("{}{}\n", before, name);
  return text;
}

}  // namespace

ExitCode completion_command(const CompletionOptions& options, Console& console) {
  if (options.line) {
    console.print(answer(*options.line, options));
  } else if (options.shell) {
    console.print(options.shell == SystemShell::kBash ? kBashScript : kZshScript);
  } else {
    fail("name the shell: bash or zsh");
  }
  return ExitCode::kFine;
}

}  // namespace tilecalc::app
