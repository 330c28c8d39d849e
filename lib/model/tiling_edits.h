#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lib/base/json/value.h"

namespace tilecalc {

/// What a case puts in place of parts of the plan that its operator chooses. They apply in the order of the members.
struct TilingEdits {
  std::optional<uint64_t> key{};
  std::optional<int64_t> block_dim{};
  std::optional<uint64_t> workspace_size{};
  std::optional<std::vector<std::byte>> bytes{};  // of the struct, from its start
  json::Object fields{};                          // by dotted path; only the plan's struct tells if a value fits

  bool empty() const { return !key && !block_dim && !workspace_size && !bytes && fields.empty(); }
};

inline constexpr size_t kMostEdits = 10000;

/// Starts the name of an edit in shorthand and on an axis, as in `tiling.baseM=128`.
inline constexpr std::string_view kEditPrefix = "tiling.";

}  // namespace tilecalc
