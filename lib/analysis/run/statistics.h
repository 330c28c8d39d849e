#pragma once

#include <cstdint>
#include <optional>

#include "lib/base/system/threads.h"
#include "lib/model/tensor.h"

namespace tilecalc {

struct Statistics {
  struct Spread {
    double min;
    double max;
    double mean;
  };

  std::optional<Spread> spread;  // of the values that are not NaN, if there are any
  int64_t nans = 0;
};

Statistics statistics_of(const Tensor& tensor, Threads& threads);

}  // namespace tilecalc
