#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/json/value.h"

namespace tilecalc::json {

/// A long array without objects, such as a tensor's values. A tree would take 56 bytes or more for each item, so the
/// parser checks the text and keeps it. The tree is built only if something asks for it, as an error message does.
class LongArray {
 public:
  LongArray(std::string_view text, int64_t first_line, uint32_t offset)
      : text_(text), first_line_(first_line), offset_(offset) {}

  /// Returns the text of the array that `text` starts with, if that is long and has no objects and no comments.
  static std::optional<std::string_view> leading(std::string_view text);

  const Array& items() const;

  bool has_strings() const { return text_.find('"') != std::string::npos; }

  /// Is at least the number of scalars at all depths, and close to it.
  size_t most_scalars() const;

  /// Passes each scalar to `take`, in order, and returns the length of the lists at each depth. Gives nullopt as soon
  /// as `take` returns false, or the nested lists turn out not to be rectangular.
  std::optional<std::vector<int64_t>> read_scalars(const std::function<bool(const Value&)>& take) const;

 private:
  std::string text_;
  int64_t first_line_;
  uint32_t offset_;  // in the whole document
  mutable std::once_flag is_built_;
  mutable Value tree_;
};

}  // namespace tilecalc::json
