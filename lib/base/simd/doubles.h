#pragma once

#include <bit>

#include "lib/base/simd/lanes.h"

// Vectors of float64 values, for the references and the comparison. Eigen's `select` is not vectorised, so these are
// the compiler's own vectors: they have the usual operators, mix with scalars, and choose by `mask ? a : b`.
namespace tilecalc::simd {

using DoublePacket = eigen::packet_traits<double>::type;
inline constexpr int64_t kDoubles = eigen::packet_traits<double>::size;

using Doubles [[gnu::vector_size(kDoubles * sizeof(double))]] = double;
using Mask = decltype(Doubles() < Doubles());

inline DoublePacket packet_of(Doubles x) { return std::bit_cast<DoublePacket>(x); }
inline Doubles doubles_of(DoublePacket packet) { return std::bit_cast<Doubles>(packet); }

inline Doubles all(double value) { return doubles_of(eigen::pset1<DoublePacket>(value)); }
inline Doubles load(const double* source) { return doubles_of(eigen::ploadu<DoublePacket>(source)); }
inline void store(double* target, Doubles x) { eigen::pstoreu(target, packet_of(x)); }

/// A mask of the first `count` lanes.
inline Mask first_doubles(int64_t count) {
  return doubles_of(eigen::plset<DoublePacket>(0)) < static_cast<double>(count);
}

inline bool any(Mask mask) { return any(Lanes::of(std::bit_cast<Lanes::Packet>(mask))); }

/// Calls `function(lane)` for those of a mask's first `count` lanes that are set, which should be rare.
template <class Function>
void for_each_set(Mask mask, int64_t count, Function function) {
  if (!any(mask)) [[likely]] {
    return;
  }
  for (int64_t lane = 0; lane < std::min(count, kDoubles); ++lane) {
    if (mask[lane] != 0) function(lane);
  }
}

inline double sum(Doubles x) { return eigen::predux(packet_of(x)); }
inline Doubles abs(Doubles x) { return doubles_of(eigen::pabs(packet_of(x))); }
inline Doubles rint(Doubles x) { return doubles_of(eigen::print(packet_of(x))); }
inline Doubles floor(Doubles x) { return doubles_of(eigen::pfloor(packet_of(x))); }
inline Mask is_nan(Doubles x) { return x != x; }  // NOLINT(misc-redundant-expression): that is the test
inline Mask is_finite(Doubles x) { return abs(x) < std::numeric_limits<double>::infinity(); }

/// As `std::min` and `std::max` do, these give `a` if either is NaN.
inline Doubles min(Doubles a, Doubles b) { return b < a ? b : a; }
inline Doubles max(Doubles a, Doubles b) { return a < b ? b : a; }

/// Rounded once where the machine can do that quickly, and otherwise twice.
inline Doubles multiply_add(Doubles x, Doubles factor, Doubles addend) {
  return doubles_of(eigen::pmadd(packet_of(x), packet_of(factor), packet_of(addend)));
}

/// These three are right to a few units in the last place, where the argument and the result are normal numbers.
inline Doubles sqrt(Doubles x) { return doubles_of(eigen::psqrt(packet_of(x))); }
inline Doubles log(Doubles x) { return doubles_of(eigen::plog(packet_of(x))); }
inline Doubles exp(Doubles x) { return doubles_of(eigen::pexp(packet_of(x))); }

// g++ 12 would convert its own vectors in halves, or lane by lane.

/// Widens `kDoubles` values.
inline Doubles load_wide(const float* source) {
#ifdef __AVX512F__
  return _mm512_cvtps_pd(_mm256_loadu_ps(source));
#elif defined(__AVX__)
  return _mm256_cvtps_pd(_mm_loadu_ps(source));
#elif defined(__aarch64__)
  return vcvt_f64_f32(vld1_f32(source));
#else
  Doubles wide{};
  for (int64_t lane = 0; lane < kDoubles; ++lane) wide[lane] = source[lane];
  return wide;
#endif
}

/// Widens as many elements as `Lanes` has.
template <class T>
void widen_vector(const T* source, double* target) {
  const Lanes::Array floats = load(source).array();
  for (int64_t first = 0; first < kLanes; first += kDoubles) store(target + first, load_wide(floats.data() + first));
}

/// The nearest float32 values.
inline Doubles in_float32(Doubles x) {
#ifdef __AVX512F__
  return _mm512_cvtps_pd(_mm512_cvtpd_ps(x));
#elif defined(__AVX__)
  return _mm256_cvtps_pd(_mm256_cvtpd_ps(x));
#elif defined(__aarch64__)
  return vcvt_f64_f32(vcvt_f32_f64(x));
#else
  using Floats [[gnu::vector_size(kDoubles * sizeof(float))]] = float;
  return __builtin_convertvector(__builtin_convertvector(x, Floats), Doubles);
#endif
}

}  // namespace tilecalc::simd
