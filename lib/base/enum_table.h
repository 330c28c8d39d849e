#pragma once

#include <algorithm>
#include <functional>
#include <optional>

namespace tilecalc {

/// Searches a table that is in the order of an enum, and returns the enumerator of the first entry with this key.
template <class Enum, class Table, class Key, class KeyOf = std::identity>
std::optional<Enum> find_enum(const Table& table, const Key& key, KeyOf key_of = {}) {
  const auto found = std::ranges::find(table, key, key_of);
  if (found == table.end()) return std::nullopt;
  return static_cast<Enum>(found - table.begin());
}

}  // namespace tilecalc
