#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace tilecalc::app {

enum class SystemShell : uint8_t { kBash, kZsh };

/// The name that help gives each flag's value, by flag; empty for a flag without one.
using Flags = std::map<std::string, std::string, std::less<>>;

struct CompletionOptions {
  std::optional<SystemShell> shell;
  std::optional<std::string> line;
  std::map<std::string, Flags, std::less<>> commands;
};

}  // namespace tilecalc::app
