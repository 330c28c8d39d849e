#include "lib/model/convert.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "lib/base/error.h"
#include "lib/base/message.h"
#include "lib/base/range.h"
#include "lib/base/simd/doubles.h"
#include "lib/base/simd/streaming.h"

namespace tilecalc {
namespace {

constexpr int64_t kBatch = 512;

/// Room for a batch, and for the vector that may run past it.
using Floats = std::array<float, kBatch + simd::kLanes>;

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
void convert_floats(const From* source, int64_t count, To* target) {
  if (count < simd::kLanes) return simd::store_first(target, simd::load_first(source, count), count);
  simd::generate(target, count, [&](int64_t i) { return simd::load(source + i); });
}

template <class Function>
void with_standard_type(Dtype dtype, Function function) {
  if (!visit_standard_type(dtype, function)) fail("tilecalc cannot compute with {} values", dtype);
}

struct FloatFormat {
  int fraction_bits;
  int lowest_exponent;
  int highest_exponent;
};

FloatFormat format_of(Dtype dtype) {
  if (dtype == Dtype::kFloat64) return {.fraction_bits = 52, .lowest_exponent = -1022, .highest_exponent = 1023};
  if (dtype == Dtype::kFloat16) return {.fraction_bits = 10, .lowest_exponent = -14, .highest_exponent = 15};
  return {.fraction_bits = dtype == Dtype::kBfloat16 ? 7 : 23, .lowest_exponent = -126, .highest_exponent = 127};
}

bool is_signed_integer(Dtype dtype) { return Dtype::kInt8 <= dtype && dtype <= Dtype::kInt64; }

}  // namespace

void read_doubles(ReadView source, std::span<double> target) {
  if (!is_device_float(source.dtype())) {
    return with_standard_type(
        source.dtype(), [&]<class T>(T /*zero*/) { cast_each(source.as<T>(), std::ssize(target), target.data()); });
  }
  source.visit_floats([count = std::ssize(target), doubles = target.data()]<class T>(const T* elements) {
    const int64_t whole = align_down(count, simd::kLanes);
    for (int64_t i = 0; i < whole; i += simd::kLanes) {
      simd::prefetch(elements, i + (simd::kPrefetchedBytes / sizeof(T)));  // for the next call, if not for this one
      simd::widen_vector(elements + i, doubles + i);
    }
    if (whole == count) return;
    cast_each(simd::load_first(elements + whole, count - whole).array().data(), count - whole, doubles + whole);
  });
}

void write_doubles(std::span<const double> source, WriteView target) {
  if (target.dtype() == Dtype::kFloat32) return cast_each(source.data(), std::ssize(source), target.as<float>());
  if (!is_device_float(target.dtype())) {
    return with_standard_type(
        target.dtype(), [&]<class T>(T /*zero*/) { cast_each(source.data(), std::ssize(source), target.as<T>()); });
  }
  target.visit_floats([&](auto* elements) {
    Floats floats;
    in_batches(source.size(), [&](int64_t first, int64_t count) {
      cast_each(source.data() + first, count, floats.data());
      convert_floats(floats.data(), count, elements + first);
    });
  });
}

void fill(WriteView target, int64_t count, double value) {
  if (!is_device_float(target.dtype())) {
    return with_standard_type(target.dtype(),
                              [&]<class T>(T /*zero*/) { std::fill_n(target.as<T>(), count, static_cast<T>(value)); });
  }
  target.visit_floats([&](auto* elements) {
    simd::generate(elements, count, [=](int64_t /*index*/) { return simd::Lanes(static_cast<float>(value)); });
  });
}

void read_floats(ReadView source, std::span<float> target) {
  source.visit_floats([&](const auto* elements) { convert_floats(elements, std::ssize(target), target.data()); });
}

void write_floats(std::span<const float> source, WriteView target) {
  target.visit_floats([&](auto* elements) { convert_floats(source.data(), std::ssize(source), elements); });
}

void round_to(Dtype dtype, std::span<const double> values, double* target) {
  if (!is_device_float(dtype)) {
    if (target != values.data()) std::ranges::copy(values, target);
    return;
  }
  alignas(float) std::array<std::byte, sizeof(Floats)> rounded;
  in_batches(values.size(), [&](int64_t first, int64_t count) {
    write_doubles(values.subspan(first, count), {dtype, rounded.data()});
    read_doubles({dtype, rounded.data()}, std::span(target + first, count));
  });
}

double rounded_to(Dtype dtype, double value) {
  if (!is_device_float(dtype)) return value;
  const auto single = static_cast<float>(value);
  if (dtype == Dtype::kFloat16) return static_cast<float>(Eigen::half(single));
  return dtype == Dtype::kBfloat16 ? static_cast<float>(Eigen::bfloat16(single)) : single;
}

double spacing(Dtype dtype, double value) {
  if (is_integer(dtype)) return 1;
  const FloatFormat format = format_of(dtype);
  const int exponent = std::clamp(std::ilogb(value), format.lowest_exponent, format.highest_exponent);
  return std::ldexp(1.0, exponent - format.fraction_bits);
}

double lowest_finite(Dtype dtype) {
  if (!is_integer(dtype)) return -highest_finite(dtype);
  return is_signed_integer(dtype) ? -std::exp2((8 * element_size(dtype)) - 1) : 0;
}

double highest_finite(Dtype dtype) {
  if (dtype == Dtype::kBool) return 1;
  if (is_integer(dtype)) {
    // For 64 bits, this is the last value that a float64 can hold too.
    return std::floor(std::nextafter(std::exp2((8 * element_size(dtype)) - (is_signed_integer(dtype) ? 1 : 0)), 0));
  }
  const FloatFormat format = format_of(dtype);
  return std::ldexp(2.0 - std::ldexp(1.0, -format.fraction_bits), format.highest_exponent);
}

}  // namespace tilecalc
