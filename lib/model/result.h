#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "lib/base/message.h"
#include "lib/model/plan.h"
#include "lib/model/shape.h"
#include "lib/model/warning.h"

namespace tilecalc {

inline constexpr std::string_view kCannRevision =
    "open-source CANN of August 2026 (ops-nn e5c3fa9, ops-math c419332, opbase aa3cd74, asc-devkit 0da921b, runtime "
    "681ef76)";

/// A strategy that passed the case on, with its condition and the numbers.
struct Declined {
  std::string_view strategy;
  Message reason;
};

struct Output {
  TensorType type;
  bool written = true;  // false if the case masks it off
};

/// What tiling a case gives: a plan, or the reason why the operator refuses it.
struct Result {
  std::optional<Plan> plan{};
  Message reason{};
  std::vector<Declined> declined{};
  std::vector<Output> outputs{};
  Warnings warnings{};
  bool is_model = false;  // CANN's formulas, on a platform that CANN itself could not describe
};

template <class... Args>
Result rejected(fmt::format_string<const Args&...> format, const Args&... args) {
  return {.reason = Message(format, args...)};
}

}  // namespace tilecalc
