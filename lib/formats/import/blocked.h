#pragma once

#include "lib/formats/import/recorded_call.h"

namespace tilecalc {

/// Is true for a format that stores an axis in blocks, such as NC1HWC0 or FRACTAL_NZ.
bool is_blocked(Format format);

/// Profiles and logs record only storage shapes. If a matrix product or a convolution has blocked tensors, this gives
/// them logical shapes that fit together, and adds a note. An extent stays padded to its block, unless another tensor
/// of the call tells it more exactly. Throws `NoCase` if no shapes fit.
void unblock_tensors(RecordedCall& call);

}  // namespace tilecalc
