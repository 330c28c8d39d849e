#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/plugin/client/binding.h"

namespace tilecalc::plugin {

/// Stands in for a column if none fits a case that is `tiling_only`. It supplies no type and no format.
inline constexpr size_t kNoColumn = SIZE_MAX;

/// Returns a port's type or format in this column. A list that is too short repeats its last value.
template <class T>
std::optional<T> in_column(const std::vector<T>& values, size_t column) {
  if (values.empty() || column == kNoColumn) return std::nullopt;
  return values[std::min(column, values.size() - 1)];
}

/// Tries a case against one column. The n-th column is the n-th type and format in the lists of every port.
class TypeColumn {
 public:
  TypeColumn(const Case& request, const Slots& slots, size_t index) : request_(request), slots_(slots), index_(index) {}

  bool fits() const { return side_fits(slots_.inputs, request_.inputs) && side_fits(slots_.outputs, request_.outputs); }

  /// Counts the tensors to which the case gives another format than this column does.
  size_t other_formats() const {
    return other_formats_of(slots_.inputs, request_.inputs) + other_formats_of(slots_.outputs, request_.outputs);
  }

  /// Returns the type that the definition asks of a port, if it asks for just one. `position` counts within a list.
  std::optional<Dtype> type_of(const Port& port, size_t position) const {
    const auto [followed, given] = port_named(port.type_from, position);
    if (given != nullptr && given->dtype) return given->dtype;
    const Port& source = followed != nullptr ? *followed : port;
    return source.types_are_set ? std::nullopt : in_column(source.types, index_);
  }

  Format format_of(const Port& port, size_t position) const {
    const auto [followed, given] = port_named(port.format_from, position);
    if (given != nullptr && given->format) return *given->format;
    return in_column((followed != nullptr ? *followed : port).formats, index_).value_or(Format::kNd);
  }

 private:
  /// Returns the port and its tensor at this position, or else its last tensor. Either is null if it does not exist.
  std::pair<const Port*, const GivenTensor*> port_named(std::string_view name, size_t position) const {
    if (name.empty()) return {};
    for (const auto& [slots, tensors] :
         {std::pair(&slots_.inputs, &request_.inputs), std::pair(&slots_.outputs, &request_.outputs)}) {
      const auto slot =
          std::ranges::find(*slots, name, [](const Slot& each) -> std::string_view { return each.port->name; });
      if (slot == slots->end()) continue;
      if (slot->count == 0) return {slot->port, nullptr};
      const auto& tensor = (*tensors)[slot->first + std::min(position, slot->count - 1)];
      return {slot->port, tensor ? &*tensor : nullptr};
    }
    return {};
  }

  bool takes(const Port& port, size_t position, Dtype dtype) const {
    if (const auto wanted = type_of(port, position)) return dtype == wanted;
    return port.types.empty() || std::ranges::count(port.types, dtype) > 0;
  }

  bool side_fits(const std::vector<Slot>& slots, const GivenTensors& tensors) const {
    for (const Slot& slot : slots) {
      for (size_t position = 0; position < slot.count; ++position) {
        const auto& tensor = tensors[slot.first + position];
        if (tensor && tensor->dtype && !takes(*slot.port, position, *tensor->dtype)) return false;
      }
    }
    return true;
  }

  size_t other_formats_of(const std::vector<Slot>& slots, const GivenTensors& tensors) const {
    size_t count = 0;
    for (const Slot& slot : slots) {
      const auto declared = in_column(slot.port->formats, index_);
      for (const auto& tensor : std::span(tensors).subspan(slot.first, slot.count)) {
        count += declared && tensor && tensor->format && tensor->format != declared ? 1 : 0;
      }
    }
    return count;
  }

  const Case& request_;
  const Slots& slots_;
  size_t index_;
};

}  // namespace tilecalc::plugin
