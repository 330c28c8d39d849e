#pragma once

#include <cstdint>
#include <span>

#include "lib/model/view.h"

// Conversions between the elements of a tensor and float64.
namespace tilecalc {

/// These fail by name for a type that has no arithmetic here, such as int4 or complex64.
void read_doubles(ReadView source, std::span<double> target);

/// A float of up to 32 bits is rounded as a kernel rounds it: to float32, and then to its own type. A value for an
/// integer type must be whole and in range.
void write_doubles(std::span<const double> source, WriteView target);
void fill(WriteView target, int64_t count, double value);

/// These two take float32, float16 and bfloat16, and touch nothing beyond the elements.
void read_floats(ReadView source, std::span<float> target);
void write_floats(std::span<const float> source, WriteView target);

/// Gives each value as the type would hold it, at `target` or else in its place. An integer type changes none.
void round_to(Dtype dtype, std::span<const double> values, double* target);
inline void round_to(Dtype dtype, std::span<double> values) { round_to(dtype, values, values.data()); }
double rounded_to(Dtype dtype, double value);

/// The distance between the type's neighbouring values around `value`.
double spacing(Dtype dtype, double value);

double lowest_finite(Dtype dtype);
double highest_finite(Dtype dtype);

}  // namespace tilecalc
