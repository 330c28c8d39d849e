#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tilecalc::app {

/// Beside those of `CaseOptions`, whose arguments are the operator and the data.
struct DecodeOptions {
  std::optional<uint64_t> key;
  std::optional<std::string> against;
};

}  // namespace tilecalc::app
