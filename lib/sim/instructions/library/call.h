#pragma once

#include <deque>
#include <vector>

#include "lib/sim/instructions/values.h"
#include "lib/sim/interface/library.h"

// What the high-level library's calls share. A call counts as one vector instruction. It names each operand with its
// layout, which declares the accesses, and then computes on plain vectors of values:
//
//   LibraryCall call(core, "Twice", given.source.type, kFloats);
//   const View& source = call.source(given.source, "src", layout_of(given.shape));
//   const View& target = call.target(given.target, "dst", layout_of(given.shape));
//   if (!call.start(given.scratch)) return;
//   target.set(twice(source.values()));
namespace tilecalc::sim {

/// Index i lies at i / tile · stride + i % tile · inner_stride, in elements. A stride of 0 repeats.
struct Axis {
  int64_t extent;
  int64_t stride = 1;
  int64_t tile = 1;
  int64_t inner_stride = 0;

  int64_t offset_of(int64_t index) const { return (index / tile * stride) + (index % tile * inner_stride); }
};

/// Says where a sequence of elements lies. The last axis runs fastest.
using Layout = std::vector<Axis>;

/// The width of a strip of the format NZ, and the C0 of a convolution's formats.
inline constexpr int64_t kStrip = 16;

Layout layout_of(const Matrix& shape);

inline int64_t elements_of_block(const Operand& operand) { return kBlockBytes * 8 / std::max(operand.bits, 1); }

inline void require_rows_fit(const Core& core, const Matrix& shape) {
  core.require_range(shape.columns, 0, shape.pitch, "count of elements in a row");
}

inline Matrix with_pitch(Matrix shape, int64_t pitch) {
  shape.pitch = pitch;
  return shape;
}

/// An operand's elements, in the order of its layout. An absent operand is never written, and gives its number.
class View {
 public:
  bool is_given() const { return local_.is_given(); }

  /// `Value` is float or int64_t.
  template <class Value = float>
  std::vector<Value> values() const;

  template <class Value>
  void set(const std::vector<Value>& values) const;

  /// The same two for the bytes of elements that fill whole bytes.
  std::vector<std::byte> bytes() const;
  void set_bytes(std::span<const std::byte> bytes) const;

  void fill(Scalar element) const;

 private:
  friend class LibraryCall;

  Local local_;
  Scalar number_;
  int64_t count_ = 0;
  std::vector<Range> runs_;  // of elements that lie end to end
  bool is_written_ = false;
  bool is_spoilt_ = false;
};

class LibraryCall {
 public:
  LibraryCall(Core& core, std::string_view name, Type type, Types types);

  const View& source(const Operand& operand, std::string_view role, const Layout& layout,
                     int64_t alignment = kBlockBytes);
  const View& source(const Term& term, std::string_view role, const Layout& layout, int64_t alignment = kBlockBytes);
  const View& target(const Operand& operand, std::string_view role, const Layout& layout,
                     int64_t alignment = kBlockBytes);

  /// The call may leave anything in these elements.
  void spoil(const Operand& operand, std::string_view role, const Layout& layout);

  /// Declares the accesses, and returns false if there is nothing to compute. The call is sure to overwrite so many
  /// bytes of its scratch memory. That holds for 910B alone, since the 950 keeps most interim results in registers.
  bool start(const Scratch& scratch = {}, int64_t scratch_bytes = kBlockBytes);

 private:
  View& add(const Operand& operand, std::string_view role, const Layout& layout, int64_t alignment);

  Core& core_;
  std::deque<View> views_;
};

/// Folds in pairs, in float32.
float fold_of(Fold fold, std::span<const float> values);

/// Gives one of the rows that a vector holds end to end.
template <class Values>
auto row_of(Values& values, int64_t row, int64_t length) {
  return std::span(values).subspan(row * length, length);
}

/// Integers compare as these do. An int64 holds the upper half of uint64 as negative numbers.
constexpr int64_t sort_key(Type type, int64_t value) { return type == Type::kUint64 ? value ^ INT64_MIN : value; }

}  // namespace tilecalc::sim
