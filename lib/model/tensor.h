#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "lib/model/shape.h"

namespace tilecalc {

/// Row-major values in this machine's memory, zero at first. Pages that are never touched cost nothing.
/// Padding follows the last element, so that a tail overrun and a vector load past the end are both safe.
class Tensor {
 public:
  /// Stands for an input that is absent.
  Tensor() : Tensor({.shape = {0}}) {}
  explicit Tensor(const TensorType& type);

  const TensorType& type() const { return type_; }
  int64_t elements() const { return type_.shape.elements(); }
  std::span<std::byte> bytes() { return {data_, static_cast<size_t>(type_.bytes())}; }
  std::span<const std::byte> bytes() const { return {data_, static_cast<size_t>(type_.bytes())}; }

  void read(int64_t first, std::span<double> values) const;
  std::vector<double> read(int64_t first, int64_t count) const;
  void write(int64_t first, std::span<const double> values);

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  TensorType type_;
  std::unique_ptr<void, Free> memory_;
  std::byte* data_ = nullptr;
};

}  // namespace tilecalc
