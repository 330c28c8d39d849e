#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include "lib/sim/instructions/values.h"
#include "lib/sim/interface/registers.h"

namespace tilecalc::sim {

inline bool bit_of(const MaskBits& mask, int64_t position) {
  return ((mask.words[position / 64] >> (position % 64)) & 1U) != 0;
}

inline void set_bit(MaskBits& mask, int64_t position, bool value = true) {
  mask.words[position / 64] |= uint64_t{value} << (position % 64);
}

/// Returns a word with one of every `step` bits set.
constexpr uint64_t every_bit(int64_t step) { return UINT64_MAX / ((uint64_t{1} << step) - 1); }

/// Returns true if every element is active, where each has `step` bits of the mask.
bool is_full(const MaskBits& mask, int64_t step);

/// A copy of a register's elements, end to end even if they came from a pair.
class Elements {
 public:
  /// These have the register's shape, and are 0.
  static Elements zeros_like(const Register& shape);

  /// A register without data gives the scalar in each element.
  static Elements of(const Register& source, Scalar scalar = {});

  int64_t size() const { return size_; }
  int64_t count() const { return int64_t{kVectorBytes} * parts_ / size_; }
  int64_t bytes() const { return int64_t{kVectorBytes} * parts_; }

  /// The bits that a mask has for each element.
  int64_t step() const { return size_ / parts_; }
  bool is_active(const MaskBits& mask, int64_t index) const { return bit_of(mask, index * step()); }

  std::byte* at(int64_t index) { return bytes_.data() + (index * size_); }
  const std::byte* at(int64_t index) const { return bytes_.data() + (index * size_); }

  /// An element's bits. `set` keeps the low ones.
  uint64_t get(int64_t index) const;
  void set(int64_t index, uint64_t bits);

  /// Gives each inactive element the value that it has in `others`.
  void replace_inactive(const MaskBits& mask, const Elements& others);

  void put(void* target) const;

  /// An inactive element becomes 0 in the target, unless it `merges`. Without a mask all are active.
  void put(const Register& target, const MaskBits* mask, bool merges);

 private:
  explicit Elements(const Register& shape) : size_(shape.size), parts_(shape.parts) {}

  int32_t size_;
  int32_t parts_;
  alignas(8) std::array<std::byte, size_t{2} * kVectorBytes> bytes_;
};

}  // namespace tilecalc::sim
