#include "lib/model/catalogue.h"

#include <algorithm>
#include <iterator>

namespace tilecalc {

void Catalogue::add(std::shared_ptr<const Operator> op) {
  const auto namesake = std::ranges::find(operators_, op->name, &Operator::name);
  (namesake != operators_.end() ? *namesake : operators_.emplace_back()) = op.get();
  owned_.push_back(std::move(op));
}

void Catalogue::remove(const Operator& op) {
  std::erase(operators_, &op);
  std::erase_if(owned_, [&](const auto& owned) { return owned.get() == &op; });
}

void Catalogue::reload_changed() {
  const auto all = owned_;  // which keeps each operator alive while it replaces itself
  for (const auto& op : all) {
    if (std::ranges::count(operators_, op.get()) > 0) op->reload_if_changed(*this);
  }
}

std::string Catalogue::unknown(std::string_view name) const {
  return unknown_name("operator", name, names()) + ", and --plugin FILE adds your own";
}

const Operator* Catalogue::find(std::string_view name) const {
  if (const auto exact = std::ranges::find(operators_, name, &Operator::name); exact != end()) return *exact;
  const auto found =
      std::ranges::find(operators_, fold_name(name), [](const Operator* op) { return fold_name(op->name); });
  return found == end() ? nullptr : *found;
}

Names Catalogue::names() const {
  Names names;
  for (const Operator* op : operators_) names.push_back(op->name);
  return names;
}

std::vector<Hazard> Catalogue::take_failures() const {
  std::vector<Hazard> failures;
  for (const auto& op : owned_) std::ranges::copy(op->take_failures(), std::back_inserter(failures));
  return failures;
}

}  // namespace tilecalc
