#include "lib/formats/cases/extent_formula.h"

#include <algorithm>

#include "lib/base/error.h"
#include "lib/base/json/node.h"
#include "lib/base/json/write.h"
#include "lib/formats/platforms/profile.h"

namespace tilecalc {

ExtentFormula::ExtentFormula(std::string_view text, const Names& axes) : expression_(text) {
  Names known = axes;
  std::ranges::copy(readable_figures(), std::back_inserter(known));
  for (const std::string& name : expression_.names()) {
    const size_t position = std::ranges::find(known, name) - known.begin();
    if (position == known.size()) throw Error(unknown_name("axis or platform figure", name, known));
    sources_.push_back(position < axes.size() ? Source{position, 0} : Source{std::nullopt, position - axes.size()});
  }
}

bool ExtentFormula::is_formula(std::string_view text) {
  text = trim(text);
  return text.starts_with('(') || text.find_first_of("+-*/%(", 1) != std::string_view::npos ||
         std::ranges::count(readable_figures(), text) > 0;
}

int64_t ExtentFormula::value(const Platform& platform, const Expression::ValueOf& axis_value) const {
  const json::Value value = expression_.evaluate([&](size_t name) {
    const auto& [axis, figure] = sources_[name];
    return axis ? axis_value(*axis) : json::Value(figure_value(platform, figure));
  });
  const auto extent = json::to_integer(value);
  if (!extent) fail("its value is {}, and an extent is an integer", json::to_line(value));
  return *extent;
}

}  // namespace tilecalc
