#include "lib/base/json/long_array.h"

#include <algorithm>

#include "lib/base/json/parse.h"

namespace tilecalc::json {
namespace {

constexpr size_t kLeastLength = 4096;

/// Learns the extents of nested lists from the first list at each depth, and compares the other lists with them.
class Nesting final : public ArrayEvents {
 public:
  explicit Nesting(const std::function<bool(const Value&)>& take) : take_(take) {}

  const std::vector<int64_t>& extents() const { return extents_; }

  bool open() override {
    if (!counts_.empty()) ++counts_.back();
    counts_.push_back(0);
    if (counts_.size() <= extents_.size()) return true;
    extents_.push_back(kUnknown);
    return !has_rank_;
  }

  bool scalar(const Value& value) override {
    has_rank_ = true;
    ++counts_.back();
    return counts_.size() == extents_.size() && take_(value);
  }

  bool close() override {
    has_rank_ = true;
    const int64_t count = counts_.back();
    counts_.pop_back();
    int64_t& extent = extents_[counts_.size()];
    if (extent == kUnknown) extent = count;
    return extent == count;
  }

 private:
  static constexpr int64_t kUnknown = -1;

  const std::function<bool(const Value&)>& take_;
  std::vector<int64_t> extents_;
  std::vector<int64_t> counts_;  // of the items so far in each open list
  bool has_rank_ = false;
};

}  // namespace

std::optional<std::string_view> LongArray::leading(std::string_view text) {
  if (text.size() < kLeastLength) return std::nullopt;
  size_t depth = 0;
  for (size_t at = 0; at < text.size() && text[at] != '{' && text[at] != '/'; ++at) {
    if (text[at] == '"') {
      at = string_end(text, at);
    } else if (text[at] == '[') {
      ++depth;
    } else if (text[at] == ']' && --depth == 0) {
      return at < kLeastLength ? std::nullopt : std::optional(text.substr(0, at + 1));
    }
  }
  return std::nullopt;
}

const Array& LongArray::items() const {
  std::call_once(is_built_, [&] { tree_ = parse_in_full(text_, first_line_, offset_); });
  return std::get<Array>(tree_.content());
}

size_t LongArray::most_scalars() const { return std::ranges::count(text_, ',') + 1; }

std::optional<std::vector<int64_t>> LongArray::read_scalars(const std::function<bool(const Value&)>& take) const {
  Nesting nesting(take);
  return stream_array(text_, nesting) ? std::optional(nesting.extents()) : std::nullopt;
}

const Array& items_of(const LongArray& array) { return array.items(); }

}  // namespace tilecalc::json
