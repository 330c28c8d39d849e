#include "app/check/reach.h"

#include <algorithm>

#include "app/common/catalogue.h"

namespace tilecalc::app {
namespace {

constexpr std::string_view kRejected = "rejected";

std::string operator_text(const Operator& op, std::map<std::string_view, int64_t> counts) {
  std::vector<std::string> reached;
  Names missed;
  Names strategies;
  for (const Strategy* strategy : op.strategies) strategies.push_back(strategy->name);
  // A plugin may use a struct that it does not register.
  for (const auto& [name, count] : counts) {
    if (name != kRejected && name != Result::kNoStrategy && std::ranges::count(strategies, name) == 0) {
      strategies.push_back(name);
    }
  }
  for (const std::string_view name : strategies) {
    if (counts[name] == 0) {
      missed.push_back(name);
    } else {
      reached.push_back(fmt::format("{} ({})", name, counts[name]));
    }
  }
  std::string text = fmt::format("{}: {} of {} strategies reached", op.name, reached.size(), strategies.size());
  if (const int64_t count = counts[Result::kNoStrategy]; count > 0) {
    text += fmt::format(", {} without a plan", count_of(count, "case"));
  }
  text += counts[kRejected] > 0 ? fmt::format(", {} rejected\n", count_of(counts[kRejected], "case")) : "\n";
  if (!reached.empty()) text += fmt::format("  reached  {}\n", join(reached, ", "));
  if (!missed.empty()) text += fmt::format("  missed   {}\n", join(missed, ", "));
  return text;
}

}  // namespace

void Reach::count(const Operator& op, const Result& result) {
  ++counts_[op.name][result.accepted() ? result.strategy_name() : kRejected];
}

std::string Reach::text() const {
  std::string text;
  for (const Operator* op : known_operators()) {
    if (counts_.contains(op->name)) text += operator_text(*op, counts_.at(op->name));
  }
  return text;
}

}  // namespace tilecalc::app
