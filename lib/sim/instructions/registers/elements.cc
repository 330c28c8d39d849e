#include "lib/sim/instructions/registers/elements.h"

#include <algorithm>

namespace tilecalc::sim {

bool is_full(const MaskBits& mask, int64_t step) {
  const uint64_t wanted = every_bit(step);
  return std::ranges::all_of(mask.words, [&](uint64_t word) { return (word & wanted) == wanted; });
}

Elements Elements::zeros_like(const Register& shape) {
  Elements zeros(shape);
  std::memset(zeros.at(0), 0, zeros.bytes());
  return zeros;
}

Elements Elements::of(const Register& source, Scalar scalar) {
  Elements copy(source);
  const auto* data = static_cast<const std::byte*>(source.data);
  if (data == nullptr) {
    repeat_element(&scalar, source.size, copy.at(0), copy.bytes());
  } else if (source.parts == 1) {
    std::memcpy(copy.at(0), data, kVectorBytes);
  } else {
    for (int64_t part = 0, half = copy.step(); part < copy.parts_; ++part) {
      copy_strided(copy.at(0) + (part * half), source.size, data + (part * kVectorBytes), half, half, copy.count());
    }
  }
  return copy;
}

uint64_t Elements::get(int64_t index) const {
  uint64_t bits = 0;
  copy_strided(reinterpret_cast<std::byte*>(&bits), 0, at(index), 0, size_, 1);
  return bits;
}

void Elements::set(int64_t index, uint64_t bits) {
  copy_strided(at(index), 0, reinterpret_cast<const std::byte*>(&bits), 0, size_, 1);
}

void Elements::replace_inactive(const MaskBits& mask, const Elements& others) {
  for (int64_t index = 0, end = count(), bits = step(); index < end; ++index) {
    if (!bit_of(mask, index * bits)) copy_strided(at(index), 0, others.at(index), 0, size_, 1);
  }
}

void Elements::put(void* target) const {
  auto* data = static_cast<std::byte*>(target);
  if (parts_ == 1) {
    std::memcpy(data, at(0), kVectorBytes);
    return;
  }
  for (int64_t part = 0, half = step(); part < parts_; ++part) {
    copy_strided(data + (part * kVectorBytes), half, at(0) + (part * half), size_, half, count());
  }
}

void Elements::put(const Register& target, const MaskBits* mask, bool merges) {
  if (mask != nullptr && !is_full(*mask, step())) replace_inactive(*mask, merges ? of(target) : zeros_like(target));
  put(target.data);
}

}  // namespace tilecalc::sim
