#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

#include "lib/model/dtype.h"

// Declared here because Eigen is slow to compile, and only the sources with arithmetic need more than the names.
namespace Eigen {
struct half;      // NOLINT(readability-identifier-naming): Eigen's name
struct bfloat16;  // NOLINT(readability-identifier-naming): Eigen's name
}  // namespace Eigen

namespace tilecalc {

/// The elements of a tensor from one of them on, together with their type. `Byte` is const if they are only read.
template <class Byte>
class TypedView {
 public:
  /// A view of nothing, for a tensor that a kernel does not read.
  TypedView() = default;
  TypedView(Dtype dtype, Byte* first) : first_(first), dtype_(dtype), element_size_(element_size(dtype)) {}

  Dtype dtype() const { return dtype_; }
  bool is_null() const { return first_ == nullptr; }

  /// The view that starts this many elements further on.
  TypedView from(int64_t element) const {
    TypedView later = *this;
    later.first_ += element * element_size_;
    return later;
  }

  /// Points to the first element. It throws unless `T` is the elements' type.
  template <class T>
  auto* as() const {
    if (!is_null() && !holds<T>()) throw std::logic_error("a tensor is taken for one of another type");
    return reinterpret_cast<std::conditional_t<std::is_const_v<Byte>, const T, T>*>(first_);
  }

  /// Calls `function` with a pointer to the first element, whichever of float32, float16 and bfloat16 it is.
  template <class Function>
  void visit_floats(Function function) const {
    if (holds<Eigen::half>()) return function(as<Eigen::half>());
    if (holds<Eigen::bfloat16>()) return function(as<Eigen::bfloat16>());
    function(as<float>());
  }

 private:
  template <class T>
  bool holds() const {
    if constexpr (std::is_integral_v<T>) {
      return is_integer(dtype_) && element_size_ == sizeof(T);
    } else if constexpr (std::is_floating_point_v<T>) {
      return dtype_ == (std::is_same_v<T, float> ? Dtype::kFloat32 : Dtype::kFloat64);
    } else {
      return dtype_ == (std::is_same_v<T, Eigen::half> ? Dtype::kFloat16 : Dtype::kBfloat16);
    }
  }

  Byte* first_ = nullptr;
  Dtype dtype_ = Dtype::kFloat32;
  int64_t element_size_ = 0;
};

using ReadView = TypedView<const std::byte>;
using WriteView = TypedView<std::byte>;

inline ReadView view_of(const float* first) { return {Dtype::kFloat32, reinterpret_cast<const std::byte*>(first)}; }

/// Calls `function` with a zero of the C++ type that stores float64, an integer type or bool. For any other type it
/// returns false.
template <class Function>
bool visit_standard_type(Dtype dtype, Function function) {
  switch (dtype) {
    case Dtype::kFloat64: function(double{}); break;
    case Dtype::kInt8: function(int8_t{}); break;
    case Dtype::kInt16: function(int16_t{}); break;
    case Dtype::kInt32: function(int32_t{}); break;
    case Dtype::kInt64: function(int64_t{}); break;
    case Dtype::kBool:  // a C++ bool must not hold the other 254 values of a byte
    case Dtype::kUint8: function(uint8_t{}); break;
    case Dtype::kUint16: function(uint16_t{}); break;
    case Dtype::kUint32: function(uint32_t{}); break;
    case Dtype::kUint64: function(uint64_t{}); break;
    default: return false;
  }
  return true;
}

}  // namespace tilecalc
