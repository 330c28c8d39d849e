#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace tilecalc::batch_norm_grad {

/// Follows each list of floats, so that a vector may be loaded from any of them.
inline constexpr int64_t kVectorSlack = 16;

/// dβ and dγ, or a part of them, for each of some adjacent channels.
struct Sums {
  std::vector<float> dbeta;
  std::vector<float> dgamma;

  void resize(int64_t channels) {
    dbeta.resize(channels + kVectorSlack);
    dgamma.resize(channels + kVectorSlack);
  }

  void add(const Sums& other) {
    std::ranges::transform(dbeta, other.dbeta, dbeta.begin(), std::plus());
    std::ranges::transform(dgamma, other.dgamma, dgamma.begin(), std::plus());
  }
};

}  // namespace tilecalc::batch_norm_grad
