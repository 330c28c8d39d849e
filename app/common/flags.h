#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/common/flag_values.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace tilecalc::app {

/// One flag that has been declared. Its methods name flags that were declared before it.
class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}
  const Flag& needs(const std::string& other) const;
  const Flag& excludes(const std::string& other) const;

 private:
  CLI::Option* option_;
};

/// The name that help gives each flag's value, by flag. It is empty for a flag without a value.
using ValueNames = std::map<std::string, std::string, std::less<>>;

/// Declares the flags of one command. They are read in the order of their declaration, whatever order they were typed
/// in, so a later flag may rely on an earlier one. This wraps CLI11, which is too slow to compile in every command.
class Flags {
 public:
  using Text = const std::string&;
  using Take = std::function<void(Text value)>;

  explicit Flags(CLI::App& command) : command_(&command) {}

  /// The arguments that are not flags: all of them, or a single one.
  void arguments(Text name, Text help, std::vector<std::string>& values);
  void argument(Text name, Text help, const Take& take);

  /// A flag without a value.
  Flag toggle(Text name, Text help, bool& is_given);
  Flag toggle(Text name, Text help, const std::function<void()>& on_given);

  /// A flag with a value, which may be given again. An error from `take` gains the flag's name and the value.
  Flag value(Text names, Text value_name, Text help, const Take& take);

  /// The same, for a `take` whose errors name the value already.
  Flag unprefixed_value(Text names, Text value_name, Text help, const Take& take);

  /// `choices` are the names of the enum's values, in order.
  template <class Enum>
  Flag choice(Text name, const Names& choices, Text help, std::optional<Enum>& chosen) {
    return value(name, join(choices, "|"), help,
                 [&chosen, choices](Text text) { chosen = static_cast<Enum>(read_choice(text, choices)); });
  }

  /// The flags of all the program's commands, by command. It is complete once the command line has been parsed.
  std::map<std::string, ValueNames, std::less<>> of_every_command() const;

 private:
  CLI::App* command_;
};

}  // namespace tilecalc::app
