#pragma once

#include <cstdint>
#include <span>

#include "lib/model/dtype.h"

// Conversions for the types that kernels compute in: float32, float16, bfloat16 and int32.
namespace tilecalc::simd {

void widen(Dtype dtype, const void* source, std::span<double> target);

/// A float is rounded as a kernel's is: to float32, then to the type. An int32 must be whole and in range.
void narrow(std::span<const double> source, Dtype dtype, void* target);

void fill(Dtype dtype, void* target, int64_t count, double value);

/// Replaces each value by the one that the type would hold. Integers stay as they are.
void round_to(Dtype dtype, std::span<double> values);
double rounded_to(Dtype dtype, double value);

/// The distance between the type's neighbouring values around `value`.
double spacing(Dtype dtype, double value);

double lowest_finite(Dtype dtype);
double highest_finite(Dtype dtype);

}  // namespace tilecalc::simd
