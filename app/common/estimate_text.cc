#include "app/common/estimate_text.h"

#include "lib/base/format.h"
#include "lib/base/text.h"

namespace tilecalc::app {
namespace {

std::string bound_text(const Estimate& estimate) {
  if (estimate.bound == "gm") return "global memory";
  return estimate.bound == "l2" ? "L2" : fmt::format("the {} pipe", estimate.bound);
}

}  // namespace

std::string time_text(double microseconds) {
  if (microseconds < 1e3) return fmt::format("{:.1f} us", microseconds);
  return microseconds < 1e6 ? fmt::format("{:.2f} ms", microseconds / 1e3)
                            : fmt::format("{:.4g} s", microseconds / 1e6);
}

std::string unchecked_text(const Estimate& estimate) {
  return estimate.unchecked.empty() ? "" : "no device timing covers " + join(estimate.unchecked, ", or ");
}

Facts estimate_facts(const Estimate& estimate) {
  if (!estimate.microseconds) return {{"estimate", "none, since " + unchecked_text(estimate)}};
  Facts facts = {
      {"estimate", fmt::format("{}, of which the launch is {}; bound by {}", time_text(*estimate.microseconds),
                               time_text(estimate.launch), bound_text(estimate))},
      {"", "busy on the slowest core: " + join(estimate.pipes, ", ", [](const PipeTime& each) {
             return fmt::format("{} {}", to_text(each.pipe), time_text(each.busy));
           })}};
  for (const Cause& cause : estimate.causes) facts.push_back({"", cause.message});
  if (!estimate.is_checked()) facts.push_back({"", "unchecked: " + unchecked_text(estimate)});
  return facts;
}

}  // namespace tilecalc::app
