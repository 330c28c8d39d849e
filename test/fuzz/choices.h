#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "lib/base/text.h"

namespace tilecalc::fuzz {

/// Gives zeros once the bytes run out.
class Choices {
 public:
  explicit Choices(std::string_view bytes) : bytes_(bytes) {}

  int64_t below(int64_t count) {
    if (bytes_.empty()) return 0;
    const auto byte = static_cast<unsigned char>(bytes_.front());
    bytes_.remove_prefix(1);
    return byte % count;
  }

  std::string_view among(std::string_view choices) {
    const Names all = split(choices, " ");
    return all[below(std::ssize(all))];
  }

  /// Small, or of any size below 2^bits; often next to a power of two.
  int64_t number(int64_t bits = 63) {
    const int64_t first = below(256);
    if (first < 128) return first;
    const int64_t top = INT64_MAX >> (63 - bits + below(bits));
    return first < 192 ? std::max<int64_t>(top - below(4) + (top < INT64_MAX >> (63 - bits) ? 2 : 0), 0)
                       : (top / 256 * below(256)) + (below(256) % ((top / 256) + 1));
  }

 private:
  std::string_view bytes_;
};

}  // namespace tilecalc::fuzz
