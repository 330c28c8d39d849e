#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/text.h"

namespace tilecalc {

/// Which types and formats a case may name: those that the built-in operators know, or all that CANN has.
enum class Vocabulary : uint8_t { kCommon, kAllOfCann };

/// These are the common types. Higher values stand for the rest of `Vocabulary::kAllOfCann`.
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

/// The bytes of one element, or 0 if that is not a whole number, as for int4.
int64_t element_size(Dtype dtype);

/// The bits of one element, or 0 if it has no fixed size.
int64_t element_bits(Dtype dtype);

/// The type's number in CANN's `ge::DataType`.
int32_t cann_number(Dtype dtype);
std::optional<Dtype> dtype_numbered(int64_t number);

/// These are the types on which the vector unit computes in float32.
constexpr bool is_device_float(Dtype dtype) {
  return dtype == Dtype::kFloat32 || dtype == Dtype::kFloat16 || dtype == Dtype::kBfloat16;
}

/// The types from int8 to uint64, and bool.
constexpr bool is_integer(Dtype dtype) { return Dtype::kInt8 <= dtype && dtype <= Dtype::kBool; }

/// Takes any letter case, and the spellings of CANN's tools and of PyTorch.
std::optional<Dtype> parse_dtype(std::string_view spelling, Vocabulary vocabulary = Vocabulary::kCommon);
Names dtype_names(Vocabulary vocabulary = Vocabulary::kCommon);

}  // namespace tilecalc
