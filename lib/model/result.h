#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/json/value.h"
#include "lib/base/message.h"
#include "lib/model/plan.h"
#include "lib/model/shape.h"

namespace tilecalc {

inline constexpr std::string_view kCannRevision =
    "open-source CANN of August 2026 (ops-nn e5c3fa9, ops-math c419332, opbase aa3cd74, asc-devkit 0da921b, runtime "
    "681ef76)";

/// A strategy that passed the case on to the next. The reason gives the condition that failed, with its numbers.
struct Declined {
  std::string_view strategy;
  Message reason;
};

struct Output {
  TensorType type;
  bool written = true;  // false if the case masks it off
};

/// The kernel that a front end of CANN picks for a case, and why.
struct Route {
  std::string_view path;

  // Each is built only if someone reads it.
  std::function<json::Value()> details;
  std::function<std::vector<std::string>()> reasons;
};

/// What an operator's own code reported while it tiled a case with `wants_log`.
struct Trace {
  std::vector<TemplateArgument> key;
  std::vector<std::string> log;
  std::vector<std::string> remarks;
};

/// What tiling a case gives: a plan, or the reason why the operator refuses it. A case with a route is accepted even
/// if it has no plan.
struct Result {
  static constexpr std::string_view kNoStrategy = "none";

  std::optional<Plan> plan{};
  std::optional<Route> route{};
  Message reason{};
  Message problem{};  // the case as the strategies saw it, if it passed the operator's rules
  std::vector<Declined> declined{};
  std::string_view rejected_by{};      // the strategy that ended the search without a plan
  std::string_view chosen_template{};  // the class that made the plan, if the strategy has another name
  std::optional<MemoryBytes> peak{};   // the most that a stage reserves, if the operator states its buffers
  std::vector<Output> outputs{};
  Warnings warnings{};
  std::vector<Message> assumed{};  // where the operator read the case otherwise than it may have been meant
  bool is_model = false;           // tilecalc's own plan, or CANN's formulas on a platform that CANN could not describe
  bool is_unanswered = false;      // tilecalc lacks the code for this case, so the rejection is not the operator's
  std::shared_ptr<const Trace> trace{};

  bool accepted() const { return plan || route; }
  bool is_edited() const { return plan && plan->unedited; }
  std::string_view status() const { return accepted() ? "ok" : "rejected"; }
  std::string_view strategy_name() const { return plan ? plan->strategy->name : kNoStrategy; }
};

template <class... Args>
Result rejected(fmt::format_string<const Args&...> format, const Args&... args) {
  return {.reason = Message(format, args...)};
}

}  // namespace tilecalc
