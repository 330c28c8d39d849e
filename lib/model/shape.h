#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "lib/model/format.h"

namespace tilecalc {

/// A tensor's extents, outermost first. A scalar has none.
class Shape {
 public:
  static constexpr size_t kMaxRank = 8;

  Shape() = default;
  Shape(std::initializer_list<int64_t> extents) {
    for (const int64_t extent : extents) push_back(extent);
  }

  void push_back(int64_t extent) { extents_.at(rank_++) = extent; }
  size_t rank() const { return rank_; }
  int64_t operator[](size_t axis) const { return extents_.at(axis); }
  int64_t& operator[](size_t axis) { return extents_.at(axis); }
  const int64_t* begin() const { return extents_.data(); }
  const int64_t* end() const { return begin() + rank_; }
  bool operator==(const Shape&) const = default;

  bool has_negative_extent() const;

  /// The product of the extents, none of them negative. It stops at the largest int64.
  int64_t elements() const;

  /// Whether the shapes are equal, if [] and [1] count as the same.
  bool agrees_with(const Shape& other) const;

 private:
  std::array<int64_t, kMaxRank> extents_{};
  size_t rank_ = 0;
};

/// Gives "[8, 1024]".
std::string to_text(const Shape& shape);

struct TensorType {
  Shape shape;
  Dtype dtype = Dtype::kFloat32;
  Format format = Format::kNd;

  /// The count stops at the largest int64.
  int64_t bytes() const;
};

/// Returns a type with the same bytes on which tilecalc can compute. That is the type itself, or pairs of floats for a
/// complex type, or else a row of bytes.
TensorType computable(const TensorType& type);

}  // namespace tilecalc
