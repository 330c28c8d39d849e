#pragma once

#include "lib/sim/instructions/values.h"

// What the casts of tensors and of registers share.
namespace tilecalc::sim {

struct Cast {
  Type target;
  Type source;
  Rounding rounding;
  bool saturates;          // otherwise an integer wraps, and a float overflows
  bool keeps_nan = false;  // even where a float saturates
  float scale = 1;
};

// These stop with `unsupported_type` unless the chip has the cast.
Cast tensor_cast(const Core& core, Type target, Type source, Rounding rounding);
Cast register_cast(const Core& core, Type target, Type source, Rounding rounding, bool saturates);

/// Converts at most `kBatchLanes` elements that lie end to end. The target may overlap the source.
void convert(const Cast& cast, const std::byte* source, std::byte* target, int64_t count);

}  // namespace tilecalc::sim
