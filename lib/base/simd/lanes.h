#pragma once

// This folder is the one place that knows of instruction sets. Kernels compute on `Lanes`, which is as wide as the
// machine. Its arithmetic is that of Eigen's public `Array`. `Eigen::internal` serves for what that interface does not
// vectorise, such as 16-bit conversions and masks; docs/performance.md has the measurements. Eigen is slow to compile,
// so include this only where arithmetic is written.

#ifndef TILECALC_ARITHMETIC
#error "add this source to the list in cmake/arithmetic.cmake, or a package will run it without vector instructions"
#endif

#ifdef __x86_64__
// g++ 12 warns falsely inside its AVX-512 headers.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

// This instruction set narrows subnormals to zero, so the bits would depend on the processor.
#undef __AVX512BF16__

// Eigen 3.4 leaves the float16 conversion instructions unused with g++.
#if defined(__F16C__) && !defined(EIGEN_HAS_FP16_C)
#define EIGEN_HAS_FP16_C
#endif

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace tilecalc::simd {

namespace eigen = Eigen::internal;

inline constexpr int64_t kLanes = eigen::packet_traits<float>::size;

/// How many vectors the processor holds at once.
#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr int kRegisters = 32;
#else
inline constexpr int kRegisters = 16;
#endif

/// A vector of float32 values. Each operator rounds once. A comparison gives a mask, for `select` and `any`.
class Lanes {
 public:
  using Packet = eigen::packet_traits<float>::type;
  using Array = Eigen::Array<float, kLanes, 1>;

  Lanes() : Lanes(0.0F) {}
  Lanes(float value) : packet_(eigen::pset1<Packet>(value)) {}
  template <class Expression>
  Lanes(const Eigen::ArrayBase<Expression>& values) : packet_(eigen::ploadu<Packet>(Array(values).data())) {}

  // A named constructor, because a `Packet` is a plain float on a machine without vectors.
  static Lanes of(Packet packet) {
    Lanes lanes;
    lanes.packet_ = packet;
    return lanes;
  }
  Packet packet() const { return packet_; }
  Array array() const {
    Array values;
    eigen::pstoreu(values.data(), packet_);
    return values;
  }

  friend Lanes operator+(Lanes a, Lanes b) { return a.array() + b.array(); }
  friend Lanes operator-(Lanes a, Lanes b) { return a.array() - b.array(); }
  friend Lanes operator*(Lanes a, Lanes b) { return a.array() * b.array(); }
  friend Lanes operator/(Lanes a, Lanes b) { return a.array() / b.array(); }
  friend Lanes operator<(Lanes a, Lanes b) { return of(eigen::pcmp_lt(a.packet_, b.packet_)); }
  friend Lanes operator&(Lanes a, Lanes b) { return of(eigen::pand(a.packet_, b.packet_)); }
  friend Lanes operator|(Lanes a, Lanes b) { return of(eigen::por(a.packet_, b.packet_)); }
  friend Lanes operator~(Lanes a) { return of(eigen::pandnot(eigen::ptrue(a.packet_), a.packet_)); }

 private:
  Packet packet_;
};

// Eigen 3.4 has the 16-bit casts for AVX and AVX-512, but not for NEON or SSE.
#ifdef __AVX__
template <class T>
Lanes load_narrow(const T* source) {
  using Narrow = eigen::packet_traits<T>::type;
  return Lanes::of(eigen::pcast<Narrow, Lanes::Packet>(eigen::ploadu<Narrow>(source)));
}

template <class T>
void store_narrow(T* target, Lanes lanes) {
  eigen::pstoreu(target, eigen::pcast<Lanes::Packet, typename eigen::packet_traits<T>::type>(lanes.packet()));
}
#elif defined(__aarch64__)
template <class T>
Lanes load_narrow(const T* source) {
  uint16x4_t bits;
  std::memcpy(&bits, source, sizeof bits);
  if constexpr (std::is_same_v<T, Eigen::half>) return Lanes::of(vcvt_f32_f16(vreinterpret_f16_u16(bits)));
  return Lanes::of(vreinterpretq_f32_u32(vshll_n_u16(bits, 16)));
}

template <class T>
void store_narrow(T* target, Lanes lanes) {
  const float32x4_t values = lanes.packet();
  uint16x4_t bits;
  if constexpr (std::is_same_v<T, Eigen::half>) {
    bits = vreinterpret_u16_f16(vcvt_f16_f32(values));
  } else {
    // Just under half a unit is added, or half of one if the kept bits are odd. That could carry a NaN away.
    const uint32x4_t wide = vreinterpretq_u32_f32(values);
    const uint32x4_t addend = vaddq_u32(vandq_u32(vshrq_n_u32(wide, 16), vdupq_n_u32(1)), vdupq_n_u32(0x7FFF));
    bits = vbsl_u16(vmovn_u32(vceqq_f32(values, values)), vaddhn_u32(wide, addend), vdup_n_u16(0x7FC0));
  }
  std::memcpy(static_cast<void*>(target), &bits, sizeof bits);
}
#else
template <class T>
Lanes load_narrow(const T* source) {
  Lanes::Array wide;
  std::transform(source, source + kLanes, wide.data(), [](T value) { return static_cast<float>(value); });
  return wide;
}

template <class T>
void store_narrow(T* target, Lanes lanes) {
  const Lanes::Array wide = lanes.array();
  std::transform(wide.data(), wide.data() + kLanes, target, [](float value) { return static_cast<T>(value); });
}
#endif

/// Widens `kLanes` elements. A `Tensor` is padded, so that a load may start at any of its elements.
template <class T>
Lanes load(const T* source) {
  if constexpr (std::is_same_v<T, float>) {
    return Lanes::Array::Map(source);
  } else {
    return load_narrow(source);
  }
}

/// Narrows to nearest, ties to even.
template <class T>
void store(T* target, Lanes lanes) {
  if constexpr (std::is_same_v<T, float>) {
    Lanes::Array::Map(target) = lanes.array();
  } else {
    store_narrow(target, lanes);
  }
}

/// Copies up to twice `kMove` bytes, in two moves that may overlap. A call of `memcpy` would cost more than a tile.
template <size_t kMove>
void copy_few(const void* source, size_t bytes, void* target) {
  if (bytes >= kMove) {
    std::memcpy(target, source, kMove);
    std::memcpy(static_cast<std::byte*>(target) + bytes - kMove, static_cast<const std::byte*>(source) + bytes - kMove,
                kMove);
  } else if constexpr (kMove > 1) {
    copy_few<kMove / 2>(source, bytes, target);
  }
}

/// A mask of the first `count` lanes.
inline Lanes first_lanes(int64_t count) {
  return Lanes::of(eigen::plset<Lanes::Packet>(0)) < static_cast<float>(count);
}

/// Widens `count` elements, which are fewer than `kLanes`, and reads no others. The remaining lanes are zero.
template <class T>
Lanes load_first(const T* source, int64_t count) {
  std::array<T, kLanes> few{};
#if defined(__AVX512BW__) && defined(__AVX512VL__)
  // A masked load. The copy below stalls the load after it, which makes a convolution of small images a third slower.
  const auto mask = static_cast<__mmask16>((1U << count) - 1);
  if constexpr (sizeof(T) == sizeof(float)) {
    _mm512_storeu_ps(few.data(), _mm512_maskz_loadu_ps(mask, source));
  } else {
    _mm256_storeu_epi16(few.data(), _mm256_maskz_loadu_epi16(mask, source));
  }
#elif defined(__AVX2__) && !defined(__AVX512F__)
  // This mask selects 32 bits at a time, so the last of an odd number of 16-bit elements is read by itself.
  const __m256i mask = _mm256_castps_si256(first_lanes(count * sizeof(T) / sizeof(float)).packet());
  const __m256 whole = _mm256_maskload_ps(reinterpret_cast<const float*>(source), mask);
  std::memcpy(static_cast<void*>(few.data()), &whole, sizeof few);
  if (sizeof(T) < sizeof(float) && count % 2 != 0) {
    return load(few.data()) | (static_cast<float>(source[count - 1]) & first_lanes(count) & ~first_lanes(count - 1));
  }
#else
  copy_few<std::max<size_t>(sizeof few / 2, 1)>(source, count * sizeof(T), few.data());
#endif
  return load(few.data());
}

/// Narrows the first `count` lanes, which are fewer than `kLanes`.
template <class T>
void store_first(T* target, Lanes lanes, int64_t count) {
  std::array<T, kLanes> all;
  store(all.data(), lanes);
#if defined(__AVX512BW__) && defined(__AVX512VL__)
  const auto mask = static_cast<__mmask16>((1U << count) - 1);
  if constexpr (sizeof(T) == sizeof(float)) {
    _mm512_mask_storeu_ps(target, mask, _mm512_loadu_ps(all.data()));
  } else {
    _mm256_mask_storeu_epi16(target, mask, _mm256_loadu_epi16(all.data()));
  }
#else
  copy_few<std::max<size_t>(sizeof all / 2, 1)>(all.data(), count * sizeof(T), target);
#endif
}

/// Narrows a whole vector, or its first `count` lanes if they are fewer.
template <class T>
void store_up_to(T* target, Lanes lanes, int64_t count) {
  count >= kLanes ? store(target, lanes) : store_first(target, lanes, count);
}

/// `target[i] = lanes_at(i)` for a run of elements. The last vector overlaps the one before it, so `lanes_at` must not
/// read `target`.
template <class T, class Function>
[[gnu::flatten]] void generate(T* target, int64_t count, Function lanes_at) {
  if (count < kLanes) return store_first(target, lanes_at(0), count);
  for (int64_t i = 0; i + kLanes < count; i += kLanes) store(target + i, lanes_at(i));
  store(target + count - kLanes, lanes_at(count - kLanes));
}

/// Widens `count` elements that lie `step` apart. It reads no byte past the last of them, where another core may be
/// writing. `target` must have room for a whole vector.
template <class T>
void widen(const T* source, int64_t step, int64_t count, float* target) {
  if (step == 1 && count >= kLanes) {
    generate(target, count, [=](int64_t i) { return load(source + i); });
  } else if (step == 1) {
    store(target, load_first(source, count));
  } else if (step == 2) {  // the usual stride, which the compiler vectorises if it is a constant
    for (int64_t i = 0; i < count; ++i) target[i] = static_cast<float>(source[i * 2]);
  } else {
    for (int64_t i = 0; i < count; ++i) target[i] = static_cast<float>(source[i * step]);
  }
}

inline void transpose(std::array<Lanes, kLanes>& square) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-attributes"  // of a vector type as a template argument, which is Eigen's way
  eigen::PacketBlock<Lanes::Packet, kLanes> block;
#pragma GCC diagnostic pop
  for (int64_t row = 0; row < kLanes; ++row) block.packet[row] = square[row].packet();
  eigen::ptranspose(block);
  for (int64_t row = 0; row < kLanes; ++row) square[row] = Lanes::of(block.packet[row]);
}

/// Applies a scalar function to each lane: slow, and for the cases that vector code gets wrong.
template <class Function>
Lanes each_lane(Lanes lanes, Function function) {
  std::array<float, kLanes> values{};
  store(values.data(), lanes);
  std::ranges::transform(values, values.begin(), function);
  return load(values.data());
}

inline Lanes select(Lanes mask, Lanes chosen, Lanes otherwise) {
  return Lanes::of(eigen::pselect(mask.packet(), chosen.packet(), otherwise.packet()));
}
inline Lanes equal(Lanes a, Lanes b) { return Lanes::of(eigen::pcmp_eq(a.packet(), b.packet())); }
inline bool any(Lanes mask) { return eigen::predux_any(mask.packet()); }
inline Lanes abs(Lanes x) { return x.array().abs(); }

/// Correctly rounded, which Eigen's own is not.
inline Lanes sqrt(Lanes x) {
#ifdef __AVX512F__
  return Lanes::of(_mm512_sqrt_ps(x.packet()));
#elif defined(__AVX__)
  return Lanes::of(_mm256_sqrt_ps(x.packet()));
#elif defined(__SSE__)
  return Lanes::of(_mm_sqrt_ps(x.packet()));
#elif defined(__aarch64__)
  return Lanes::of(vsqrtq_f32(x.packet()));
#else
  return each_lane(x, [](float value) { return std::sqrt(value); });
#endif
}

inline float sum(Lanes x) { return x.array().sum(); }

/// The nearest integer, ties to even, with the sign of `x`: Eigen's fallback loses the sign of a zero.
inline Lanes rint(Lanes x) { return Lanes(x.array().rint()) | (x & Lanes(-0.0F)); }

/// Eigen's vector code is right for normal positive numbers only, so any other lane takes the C library's.
inline Lanes log(Lanes x) {
  const Lanes fast = x.array().log();
  const Lanes odd = ~((Lanes(std::numeric_limits<float>::min()) < x) & (x < std::numeric_limits<float>::max()));
  return any(odd) ? select(odd, each_lane(x, [](float value) { return std::log(value); }), fast) : fast;
}

/// The same, for results well inside the normal range.
inline Lanes exp(Lanes x) {
  const Lanes fast = x.array().exp();
  const Lanes odd = ~(abs(x) < 87.0F);
  return any(odd) ? select(odd, each_lane(x, [](float value) { return std::exp(value); }), fast) : fast;
}

/// Rounded once where the machine can do that quickly, and otherwise twice.
inline Lanes multiply_add(Lanes x, Lanes factor, Lanes addend) {
  return Lanes::of(eigen::pmadd(x.packet(), factor.packet(), addend.packet()));
}

/// x·factor + addend, rounded once on every machine.
inline Lanes fused_multiply_add(Lanes x, float factor, float addend) {
#if defined(__FMA__) || defined(__aarch64__)
  return multiply_add(x, factor, addend);
#else
  return each_lane(x, [=](float value) { return std::fma(value, factor, addend); });
#endif
}

}  // namespace tilecalc::simd
