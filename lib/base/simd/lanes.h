#pragma once

// The one place that knows of instruction sets. Kernels compute on `Lanes`, which is as wide as the machine. Its
// arithmetic is that of Eigen's public `Array`. `Eigen::internal` serves for what that interface does not vectorise,
// such as 16-bit conversions and masks; docs/performance.md has the measurements. Eigen is slow to compile, so include
// this only where arithmetic is written.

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
inline constexpr int kRegisters = kLanes == 16 ? 32 : 16;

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

/// Eigen 3.4 has the 16-bit casts for AVX and AVX-512, but not for NEON's four lanes.
template <class T>
inline constexpr bool kConvertsByVector = kLanes > 4 && eigen::packet_traits<T>::size == kLanes;

/// Widens `kLanes` elements. A `Tensor` is padded, so that a load may start at any of its elements.
template <class T>
Lanes load(const T* source) {
  using Narrow = eigen::packet_traits<T>::type;
  if constexpr (std::is_same_v<T, float>) {
    return Lanes::Array::Map(source);
  } else if constexpr (kConvertsByVector<T>) {
    return Lanes::of(eigen::pcast<Narrow, Lanes::Packet>(eigen::ploadu<Narrow>(source)));
  } else {
    std::array<float, kLanes> wide{};
    std::transform(source, source + kLanes, wide.begin(), [](T value) { return static_cast<float>(value); });
    return load(wide.data());
  }
}

/// Narrows to nearest, ties to even.
template <class T>
void store(T* target, Lanes lanes) {
  using Narrow = eigen::packet_traits<T>::type;
  if constexpr (std::is_same_v<T, float>) {
    Lanes::Array::Map(target) = lanes.array();
  } else if constexpr (kConvertsByVector<T>) {
    eigen::pstoreu(target, eigen::pcast<Lanes::Packet, Narrow>(lanes.packet()));
  } else {
    std::array<float, kLanes> wide{};
    store(wide.data(), lanes);
    std::ranges::transform(wide, target, [](float value) { return static_cast<T>(value); });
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

template <class T>
void copy(const T* source, int64_t count, T* target) {
  constexpr size_t kMove = sizeof(Lanes);
  const size_t bytes = count * sizeof(T);
  bytes <= 2 * kMove ? copy_few<kMove>(source, bytes, target) : void(std::copy_n(source, count, target));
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
  copy_few<std::max<size_t>(sizeof all / 2, 1)>(all.data(), count * sizeof(T), target);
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
#ifdef EIGEN_HAS_SINGLE_INSTRUCTION_MADD
  return multiply_add(x, factor, addend);
#else
  return each_lane(x, [=](float value) { return std::fma(value, factor, addend); });
#endif
}

}  // namespace tilecalc::simd
