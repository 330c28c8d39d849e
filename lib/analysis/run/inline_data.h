#pragma once

#include <span>

#include "lib/model/tensor.h"

namespace tilecalc {

/// Stores the values that a case lists. It refuses a wrong count, and a value that the type cannot hold.
void write_inline_data(std::span<const double> values, Tensor& tensor);

}  // namespace tilecalc
