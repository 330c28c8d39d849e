#pragma once

#include <optional>

#include "lib/base/message.h"
#include "lib/model/platform.h"
#include "lib/model/shape.h"

namespace tilecalc::elementwise {

/// What no tiling of a flat run can take: no elements, or no core to give them to.
inline std::optional<Message> nothing_to_tile(const Shape& shape, const Platform& platform) {
  if (shape.elements() == 0) return Message("x has shape {}, and may not be empty", shape);
  if (platform.vector_cores == 0) return Message("vector_cores is 0, and the operator needs at least 1");
  return std::nullopt;
}

}  // namespace tilecalc::elementwise
