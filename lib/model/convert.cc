#include "lib/model/convert.h"

#include <limits>

#include "lib/base/simd/lanes.h"

namespace tilecalc::simd {
namespace {

constexpr int64_t kBatch = 256;

/// Room for a batch, and for the vector that may run past it.
template <class T>
using Batch = std::array<T, kBatch + kLanes>;

template <class Function>
void in_batches(size_t total, Function function) {
  const auto end = static_cast<int64_t>(total);
  for (int64_t first = 0; first < end; first += kBatch) function(first, std::min(kBatch, end - first));
}

template <class From, class To>
void cast_each(const From* source, int64_t count, To* target) {
  std::transform(source, source + count, target, [](From value) { return static_cast<To>(value); });
}

template <class From, class To>
void cast_lanes(const From* source, int64_t count, To* target) {
  generate(target, count, [=](int64_t i) { return load(source + i); });
}

struct FloatFormat {
  int fraction_bits;
  int lowest_exponent;
  int highest_exponent;
};

FloatFormat format_of(Dtype dtype) {
  if (dtype == Dtype::kFloat16) return {.fraction_bits = 10, .lowest_exponent = -14, .highest_exponent = 15};
  return {.fraction_bits = dtype == Dtype::kBfloat16 ? 7 : 23, .lowest_exponent = -126, .highest_exponent = 127};
}

}  // namespace

void widen(Dtype dtype, const void* source, std::span<double> target) {
  if (dtype == Dtype::kInt32) return cast_each(static_cast<const int32_t*>(source), std::ssize(target), target.data());
  with_float_type(dtype, [&]<class T>(T /*type*/) {
    Batch<float> floats;
    in_batches(target.size(), [&](int64_t first, int64_t count) {
      cast_lanes(static_cast<const T*>(source) + first, count, floats.data());
      cast_each(floats.data(), count, target.data() + first);
    });
  });
}

void narrow(std::span<const double> source, Dtype dtype, void* target) {
  if (dtype == Dtype::kInt32) return cast_each(source.data(), std::ssize(source), static_cast<int32_t*>(target));
  with_float_type(dtype, [&]<class T>(T /*type*/) {
    Batch<float> floats{};
    in_batches(source.size(), [&](int64_t first, int64_t count) {
      cast_each(source.data() + first, count, floats.data());
      cast_lanes(floats.data(), count, static_cast<T*>(target) + first);
    });
  });
}

void fill(Dtype dtype, void* target, int64_t count, double value) {
  if (dtype == Dtype::kInt32) {
    std::fill_n(static_cast<int32_t*>(target), count, static_cast<int32_t>(value));
    return;
  }
  with_float_type(dtype, [&]<class T>(T /*type*/) {
    generate(static_cast<T*>(target), count, [=](int64_t /*index*/) { return Lanes(static_cast<float>(value)); });
  });
}

void round_to(Dtype dtype, std::span<double> values) {
  if (dtype == Dtype::kInt32) return;
  with_float_type(dtype, [&]<class T>(T /*type*/) {
    Batch<T> narrowed{};
    in_batches(values.size(), [&](int64_t first, int64_t count) {
      narrow(values.subspan(first, count), dtype, narrowed.data());
      widen(dtype, narrowed.data(), values.subspan(first, count));
    });
  });
}

double rounded_to(Dtype dtype, double value) {
  if (dtype == Dtype::kInt32) return value;
  with_float_type(dtype, [&]<class T>(T /*type*/) { value = static_cast<float>(T(static_cast<float>(value))); });
  return value;
}

double spacing(Dtype dtype, double value) {
  if (dtype == Dtype::kInt32) return 1;
  const FloatFormat format = format_of(dtype);
  const int exponent = std::clamp(std::ilogb(value), format.lowest_exponent, format.highest_exponent);
  return std::ldexp(1.0, exponent - format.fraction_bits);
}

double lowest_finite(Dtype dtype) {
  return dtype == Dtype::kInt32 ? std::numeric_limits<int32_t>::min() : -highest_finite(dtype);
}

double highest_finite(Dtype dtype) {
  if (dtype == Dtype::kInt32) return std::numeric_limits<int32_t>::max();
  const FloatFormat format = format_of(dtype);
  return std::ldexp(2.0 - std::ldexp(1.0, -format.fraction_bits), format.highest_exponent);
}

}  // namespace tilecalc::simd
