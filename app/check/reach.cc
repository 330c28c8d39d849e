#include "app/check/reach.h"

#include "ops/operators.h"

namespace tilecalc::app {
namespace {

constexpr std::string_view kRejected = "rejected";

std::string operator_text(const Operator& op, std::map<std::string_view, int64_t> counts) {
  std::vector<std::string> reached;
  Names missed;
  for (const Strategy* strategy : op.strategies) {
    if (counts[strategy->name] == 0) {
      missed.push_back(strategy->name);
    } else {
      reached.push_back(fmt::format("{} ({})", strategy->name, counts[strategy->name]));
    }
  }
  std::string text = fmt::format("{}: {} of {} strategies reached", op.name, reached.size(), op.strategies.size());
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
  ++counts_[&op][result.accepted() ? result.strategy_name() : kRejected];
}

std::string Reach::text() const {
  std::string text;
  for (const Operator* op : built_in_operators()) {
    if (counts_.contains(op)) text += operator_text(*op, counts_.at(op));
  }
  return text;
}

}  // namespace tilecalc::app
