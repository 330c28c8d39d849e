#include "lib/model/catalogue.h"

#include <algorithm>
#include <iterator>

#include "lib/model/source_options.h"

namespace tilecalc {

void Catalogue::add(std::shared_ptr<const Operator> op) {
  std::erase_if(unbuilt_, [&](const UnbuiltOperator& other) { return other.name == op->name; });
  const auto namesake = std::ranges::find(operators_, op->name, &Operator::name);
  (namesake != operators_.end() ? *namesake : operators_.emplace_back()) = op.get();
  owned_.push_back(std::move(op));
}

void Catalogue::add(UnbuiltOperator op) {
  std::erase_if(operators_, [&](const Operator* other) { return other->name == op.name; });
  std::erase_if(unbuilt_, [&](const UnbuiltOperator& other) { return other.name == op.name; });
  unbuilt_.push_back(std::move(op));
}

void Catalogue::add_all(const Catalogue& others) {
  for (const auto& op : others.owned_) add(op);
  for (const UnbuiltOperator& op : others.unbuilt_) add(op);
}

bool Catalogue::has(std::string_view name) const {
  return std::ranges::count(operators_, name, &Operator::name) > 0 || index_of(unbuilt_, name);
}

const Operator* Catalogue::build(size_t unbuilt, std::optional<Soc> likely_soc) const {
  const std::string name = unbuilt_[unbuilt].name;
  if (!failed_builds_.contains(name)) {
    try {
      owned_.push_back(unbuilt_[unbuilt].build(expected_soc_ ? expected_soc_ : likely_soc));
      unbuilt_.erase(unbuilt_.begin() + static_cast<ptrdiff_t>(unbuilt));
      return operators_.emplace_back(owned_.back().get());
    } catch (const Error& error) {
      failed_builds_[name] = error.what();
    }
  }
  throw BuildFailure(failed_builds_[name]);
}

bool Catalogue::knows_all_keys() const {
  return unbuilt_.empty() && std::ranges::none_of(operators_, &Operator::has_unbuilt_code);
}

void Catalogue::remove(const Operator& op) {
  std::erase(operators_, &op);
  std::erase_if(owned_, [&](const auto& owned) { return owned.get() == &op; });
}

void Catalogue::reload_changed() {
  failed_builds_.clear();
  const auto all = owned_;  // which keeps each operator alive while it replaces itself
  for (const auto& op : all) {
    if (std::ranges::count(operators_, op.get()) > 0) op->reload_if_changed(*this);
  }
}

std::string Catalogue::unknown(std::string_view name) const {
  return unknown_name("operator", name, names()) + ", and --plugin FOLDER adds your own";
}

const Operator* Catalogue::find(std::string_view name, std::optional<Soc> likely_soc) const {
  if (const auto exact = std::ranges::find(operators_, name, &Operator::name); exact != end()) return *exact;
  if (const auto exact = index_of(unbuilt_, name)) return build(*exact, likely_soc);
  const auto found =
      std::ranges::find(operators_, fold_name(name), [](const Operator* op) { return fold_name(op->name); });
  if (found != end()) return *found;
  const auto unbuilt =
      std::ranges::find(unbuilt_, fold_name(name), [](const UnbuiltOperator& op) { return fold_name(op.name); });
  return unbuilt == unbuilt_.end() ? nullptr : build(unbuilt - unbuilt_.begin(), likely_soc);
}

Names Catalogue::names() const {
  Names names;
  for (const Operator* op : operators_) names.push_back(op->name);
  for (const UnbuiltOperator& op : unbuilt_) names.push_back(op.name);
  return names;
}

std::vector<Hazard> Catalogue::take_failures() const {
  std::vector<Hazard> failures;
  for (const auto& op : owned_) std::ranges::copy(op->take_failures(), std::back_inserter(failures));
  return failures;
}

}  // namespace tilecalc
