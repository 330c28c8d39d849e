#include "ops/cube/window.h"

#include <algorithm>

#include "lib/base/range.h"
#include "lib/formats/import/recorded_call.h"

namespace tilecalc::cube {

WindowSteps smallest_steps(int64_t input, int64_t taps, int64_t output) {
  if (std::min({input, taps, output}) < 1 || std::max({input, taps, output}) > INT32_MAX) {
    throw NoCase("an extent is 0 or too large, so the shapes do not tell the stride");
  }
  // The window travels from (output − 1)·stride to just under output·stride. Padding adds two at a time, which can
  // miss that range only at stride 1.
  const int64_t unpadded = input - taps;
  for (int64_t stride = (std::max<int64_t>(unpadded, 0) / output) + 1;; ++stride) {
    const int64_t padding = ceil_div(std::max<int64_t>(((output - 1) * stride) - unpadded, 0), 2);
    if (unpadded + (2 * padding) < output * stride) return {.stride = stride, .padding = padding};
  }
}

}  // namespace tilecalc::cube
