#include "lib/plugin/client/default_types.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "lib/plugin/client/type_column.h"

namespace tilecalc::plugin {
namespace {

/// The tensors of one port that have no type. They all get the same one.
struct Untyped {
  const Port* port;
  std::vector<GivenTensor*> tensors;

  void set(std::optional<Dtype> dtype) const {
    for (GivenTensor* tensor : tensors) tensor->dtype = dtype;
  }
};

/// Tries types in the case itself, since a `TypeColumn` reads them there.
class TypeSearch {
 public:
  TypeSearch(Case& request, const Slots& slots) : request_(request), slots_(slots) {
    for (const Slot& slot : slots.inputs) {
      Untyped untyped{.port = slot.port, .tensors = {}};
      for (auto& tensor : std::span(request.inputs).subspan(slot.first, slot.count)) {
        if (tensor && !tensor->dtype) untyped.tensors.push_back(&*tensor);
      }
      if (!untyped.tensors.empty()) untyped_.push_back(std::move(untyped));
    }
    const auto first = std::ranges::find_if(request.inputs, [](const auto& tensor) { return tensor.has_value(); });
    if (first != request.inputs.end()) first_ = &**first;  // NOLINT(bugprone-unchecked-optional-access)
  }

  void choose() {
    if (untyped_.empty() || usual_types_fit()) return;
    std::optional<size_t> best;
    std::pair<size_t, int> least;
    for (size_t index = 0; index < slots_.variant.columns; ++index) {
      const TypeColumn column(request_, slots_, index);
      if (const auto distance = fill_from(column)) {
        const std::pair cost(column.other_formats(), *distance);
        if (!best || cost < least) std::tie(best, least) = std::pair(index, cost);
      }
      clear();
    }
    if (!best) return;
    fill_from(TypeColumn(request_, slots_, *best));
    for (const auto& [port, tensors] : untyped_) {
      const Dtype dtype = tensors.front()->dtype.value_or(Dtype::kFloat32);
      if (tensors.front() != first_ && dtype == usual_type()) continue;
      request_.assumed.push_back(
          fmt::format("{} has no type, so it is {}, which the definition allows", port->name, dtype));
    }
  }

 private:
  Dtype usual_type() const { return first_->dtype.value_or(Dtype::kFloat32); }

  void clear() const {
    for (const Untyped& untyped : untyped_) untyped.set(std::nullopt);
  }

  bool usual_types_fit() const {
    for (const Untyped& untyped : untyped_) untyped.set(usual_type());
    bool fits = false;
    for (size_t index = 0; !fits && index < slots_.variant.columns; ++index) {
      fits = TypeColumn(request_, slots_, index).fits();
    }
    clear();
    return fits;
  }

  /// Returns the types to try for a port, the most natural first.
  std::vector<Dtype> candidates_for(const Port& port, const TypeColumn& column) const {
    if (const auto wanted = column.type_of(port, 0)) return {*wanted};
    std::vector<Dtype> candidates = {usual_type(), Dtype::kFloat32};
    candidates.insert(candidates.end(), port.types.begin(), port.types.end());
    // A port that may have any type can be followed by one whose type is stated.
    for (const GivenTensors* side : {&request_.inputs, &request_.outputs}) {
      for (const auto& tensor : *side) {
        if (tensor && tensor->dtype && std::ranges::count(candidates, *tensor->dtype) == 0) {
          candidates.push_back(*tensor->dtype);
        }
      }
    }
    return candidates;
  }

  /// Gives every input a type that fits this column, and returns how far those are from the usual ones.
  std::optional<int> fill_from(const TypeColumn& column) const {
    if (!column.fits()) return std::nullopt;
    int distance = 0;
    for (const Untyped& untyped : untyped_) {
      const Dtype usual = usual_type();
      const std::vector<Dtype> candidates = candidates_for(*untyped.port, column);
      const auto chosen = std::ranges::find_if(candidates, [&](Dtype dtype) {
        untyped.set(dtype);
        return column.fits();
      });
      if (chosen == candidates.end()) return std::nullopt;
      if (*chosen != usual) distance += *chosen == Dtype::kFloat32 ? 1 : 2;
    }
    return distance;
  }

  Case& request_;
  const Slots& slots_;
  std::vector<Untyped> untyped_;
  const GivenTensor* first_ = nullptr;  // the others usually take its type
};

}  // namespace

void choose_default_types(Case& request, const Slots& slots) {
  const auto is_untyped = [](const auto& tensor) { return tensor && !tensor->dtype; };
  if (std::ranges::any_of(request.inputs, is_untyped)) TypeSearch(request, slots).choose();
}

}  // namespace tilecalc::plugin
