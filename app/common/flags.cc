#include "app/common/flags.h"

#include <CLI/CLI.hpp>

namespace tilecalc::app {

const Flag& Flag::repeatable() const {
  option_->take_all();
  return *this;
}

const Flag& Flag::needs(const std::string& other) const {
  option_->needs(other);
  return *this;
}

const Flag& Flag::excludes(const std::string& other) const {
  option_->excludes(other);
  return *this;
}

void Flags::arguments(Text name, Text help, std::vector<std::string>& values) {
  command_->add_option(name, values, help)->type_name("");
}

void Flags::argument(Text name, Text help, const Take& take) {
  command_->add_option_function<std::string>(name, take, help)->type_name("");
}

Flag Flags::toggle(Text name, Text help, bool& is_given) { return Flag(command_->add_flag(name, is_given, help)); }

Flag Flags::toggle(Text name, Text help, const std::function<void()>& on_given) {
  return Flag(command_->add_flag_callback(name, on_given, help));
}

Flag Flags::value(Text names, Text value_name, Text help, const Take& take) {
  return unprefixed_value(names, value_name, help, [take, flag = names.substr(names.find("--"))](Text text) {
    try {
      take(text);
    } catch (const Error& error) {
      fail("{} {}: {}", flag, in_quotes(text), error.what());
    }
  });
}

Flag Flags::unprefixed_value(Text names, Text value_name, Text help, const Take& take) {
  const auto take_all = [take](const CLI::results_t& values) {
    for (Text text : values) take(text);
    return true;
  };
  return Flag(command_->add_option(names, take_all, help)->type_name(value_name)->take_last());
}

FlagsByCommand Flags::of_every_command() const {
  FlagsByCommand commands;
  for (const CLI::App* command : std::as_const(*command_->get_parent()).get_subcommands(nullptr)) {
    ValueNames& flags = commands[command->get_name()];
    for (const CLI::Option* option : command->get_options()) {
      const std::string value_name = option->get_expected_max() > 0 ? option->get_type_name() : "";
      for (Text name : option->get_lnames()) flags.emplace(fmt::format("--{}", name), value_name);
      for (Text name : option->get_snames()) flags.emplace(fmt::format("-{}", name), value_name);
    }
  }
  return commands;
}

}  // namespace tilecalc::app
