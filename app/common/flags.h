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

/// A declared flag. The `other` flag that its methods name must have been declared before it.
class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  /// Makes each value count. Otherwise only the last does, and the user is told of the others.
  const Flag& repeatable() const;
  const Flag& needs(const std::string& other) const;
  const Flag& excludes(const std::string& other) const;

 private:
  CLI::Option* option_;
};

/// Maps each flag to the name of its value in the help, as "--html" to "FILE", or to "" if it takes no value.
using ValueNames = std::map<std::string, std::string, std::less<>>;
using FlagsByCommand = std::map<std::string, ValueNames, std::less<>>;

/// Declares the flags of one command. They are read in the order of their declaration, whatever order they were typed
/// in, so a later flag may rely on an earlier one. This wraps CLI11, which is too slow to compile in every command.
class Flags {
 public:
  using Text = const std::string&;
  using Take = std::function<void(Text value)>;

  explicit Flags(CLI::App& command) : command_(&command) {}

  /// These declare the positional arguments: any number of them, or a single one.
  void arguments(Text name, Text help, std::vector<std::string>& values);
  void argument(Text name, Text help, const Take& take);

  /// These declare a flag without a value.
  Flag toggle(Text name, Text help, bool& is_given);
  Flag toggle(Text name, Text help, const std::function<void()>& on_given);

  /// Declares a flag with a value. An error from `take` is prefixed with the flag's name and the value.
  Flag value(Text names, Text value_name, Text help, const Take& take);

  /// Like `value`, for a `take` whose errors name the value already.
  Flag unprefixed_value(Text names, Text value_name, Text help, const Take& take);

  /// Declares a flag whose value is an enum. `choices` are the names of the enum's values, in order.
  template <class Enum>
  Flag choice(Text name, const Names& choices, Text help, std::optional<Enum>& chosen) {
    return value(name, join(choices, "|"), help,
                 [&chosen, choices](Text text) { chosen = static_cast<Enum>(read_choice(text, choices)); });
  }

  /// Returns the flags of all the program's commands. Call this only after every command has declared its flags.
  FlagsByCommand of_every_command() const;

 private:
  CLI::App* command_;
};

}  // namespace tilecalc::app
