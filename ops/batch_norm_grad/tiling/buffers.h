#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "lib/model/stage.h"

namespace tilecalc::batch_norm_grad {

/// States a stage's buffers. A size is given as its factors, and is rounded up to the block.
class Buffers {
 public:
  using NameList = std::initializer_list<std::string_view>;
  using Factors = std::initializer_list<int64_t>;

  Buffers(std::string_view stage, int64_t block) : stage_{.name = stage, .buffers = {}}, block_(block) {}

  Buffers& single(NameList names, Factors bytes) { return add(names, bytes, 1); }
  Buffers& doubled(NameList names, Factors bytes) { return add(names, bytes, kDoubleBuffer); }

  /// Leaves this object empty.
  Stage take() { return std::move(stage_); }

 private:
  Buffers& add(NameList names, Factors bytes, int64_t copies);

  Stage stage_;
  int64_t block_;
};

}  // namespace tilecalc::batch_norm_grad
