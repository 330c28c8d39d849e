#pragma once

#include <cstdint>
#include <string_view>

namespace tilecalc::cube {

/// How a convolution's window moves along one axis.
struct WindowSteps {
  int64_t stride;
  int64_t padding;  // on each side
};

inline constexpr std::string_view kSmallestStepsNote =
    "stride and padding are not recorded, and are the smallest that give the output's shape";

/// The smallest stride, and then the smallest padding, with which `taps` give `output` from `input`. Throws `NoCase`
/// unless the three are from 1 to 2³¹ − 1.
WindowSteps smallest_steps(int64_t input, int64_t taps, int64_t output);

}  // namespace tilecalc::cube
