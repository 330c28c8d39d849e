#include "lib/model/run_report.h"

#include <algorithm>
#include <array>

#include "lib/base/enum_table.h"

namespace tilecalc {
namespace {

// In the order of the enum.
constexpr auto kCriteria = std::to_array<std::string_view>({"default", "cann", "close", "msopst"});

}  // namespace

std::string_view to_text(Criterion criterion) { return kCriteria[static_cast<size_t>(criterion)]; }

std::optional<Criterion> parse_criterion(std::string_view name) {
  return find_enum<Criterion>(kCriteria, lower_case(name));
}

Names criterion_names() { return {kCriteria.begin(), kCriteria.end()}; }

bool RunReport::sampled() const { return std::ranges::any_of(outputs, &OutputReport::sampled); }

bool RunReport::compared_only_zeros() const {
  return std::ranges::any_of(outputs,
                             [](const auto& output) { return output.comparison && output.comparison->only_zeros; });
}

std::string_view RunReport::against() const {
  bool golden = false;
  bool reference = false;
  for (const OutputReport& output : outputs) {
    if (output.comparison && output.type.shape.elements() > 0) (output.against_golden ? golden : reference) = true;
  }
  if (golden && !retiling.empty()) return "retile";
  if (golden) return reference ? "mixed" : "golden";
  return reference ? "reference" : "none";
}

}  // namespace tilecalc
