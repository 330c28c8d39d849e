#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/text.h"

namespace tilecalc {

enum class Dtype : uint8_t {
  kFloat32,
  kFloat16,
  kBfloat16,
  kFloat64,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kBool,
  kHifloat8,
};

inline constexpr int64_t kFloatBytes = 4;

std::string_view to_text(Dtype dtype);
int64_t element_size(Dtype dtype);

/// float32, float16 or bfloat16: what the vector unit computes in float32.
constexpr bool is_device_float(Dtype dtype) {
  return dtype == Dtype::kFloat32 || dtype == Dtype::kFloat16 || dtype == Dtype::kBfloat16;
}

/// Takes any letter case, and the spellings of CANN's tools and of PyTorch.
std::optional<Dtype> parse_dtype(std::string_view spelling);
Names dtype_names();

}  // namespace tilecalc
