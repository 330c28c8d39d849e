#include "lib/plugin/client/attempts.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <string_view>
#include <utility>

#include "lib/base/text.h"

namespace tilecalc::plugin {
namespace {

constexpr uint32_t kFailed = 0xFFFFFFFF;
constexpr uint32_t kParamInvalid = 50331649;

/// Returns the last messages, since the cause is mostly logged just before the step returns.
std::string logged_text(std::span<const std::string> log) {
  constexpr size_t kMostShown = 3;
  if (log.empty()) return {};
  const size_t shown = std::min(log.size(), kMostShown);
  return fmt::format(", after it has logged {}{}",
                     shown < log.size() ? fmt::format("{}, ending in ", count_of(std::ssize(log), "message")) : "",
                     join(log.last(shown), "; "));
}

}  // namespace

std::string status_text(uint32_t status) {
  if (status == kFailed) return "GRAPH_FAILED";
  return status == kParamInvalid ? "GRAPH_PARAM_INVALID" : fmt::format("status {}", status);
}

void Attempts::enter(const protocol::StepEntered& entered) {
  const auto parent = running_.empty() ? std::nullopt : std::optional(running_.back().attempt);
  const std::string name = (parent ? attempts_[*parent].name + " > " : "") + printable(entered.class_name);
  // A template is mostly made at the address of the one before it.
  auto known = std::ranges::find_if(attempts_, [&](const Attempt& attempt) {
    return attempt.object == entered.object && attempt.parent == parent && attempt.name == name &&
           attempt.reason.empty();
  });
  if (known == attempts_.end()) {
    known = attempts_.insert(known, {.object = entered.object, .name = name, .parent = parent});
  }
  running_.push_back({.attempt = static_cast<size_t>(known - attempts_.begin()), .name = printable(entered.step)});
}

void Attempts::leave(const protocol::StepLeft& left) {
  using enum protocol::StepOutcome;
  if (running_.empty()) throw protocol::Garbled();
  const RunningStep step = std::move(running_.back());
  running_.pop_back();
  if (left.outcome == kStatus && left.status == 0) return;
  const std::string value = left.outcome == kNotCapable ? "false" : status_text(left.status);
  Attempt& attempt = attempts_[step.attempt];
  attempt.reason =
      fmt::format("{} {}{}", step.name, left.outcome == kThrown ? "throws" : "returns " + value, logged_text(step.log));
  attempt.has_failed = left.outcome != kNotCapable && left.status != kParamInvalid;
}

void Attempts::log(const std::string& message) {
  if (!running_.empty()) running_.back().log.push_back(message);
}

bool Attempts::has_given_up(size_t attempt) const {
  const auto parent = attempts_[attempt].parent;
  return !attempts_[attempt].reason.empty() || (parent && has_given_up(*parent));
}

void Attempts::report(Result& result, std::set<std::string>& names) const {
  // Some registries go on after a failure, so only the last one that began ends the search.
  const auto last_outer = std::ranges::find(attempts_ | std::views::reverse, std::optional<size_t>(), &Attempt::parent);
  for (size_t index = 0; index < attempts_.size(); ++index) {
    const Attempt& attempt = attempts_[index];
    const std::string_view name = *names.insert(attempt.name).first;
    if (attempt.has_failed && !result.accepted() && &attempt == &*last_outer) {
      result.rejected_by = name;
    } else if (!attempt.reason.empty()) {
      result.declined.push_back({.strategy = name, .reason = Message::of_text(attempt.reason)});
    } else if (!has_given_up(index)) {
      result.chosen_template = name;
    }
  }
}

}  // namespace tilecalc::plugin
