#pragma once

#include "lib/exec/product.h"
#include "lib/sim/instructions/cube/place.h"

// The arithmetic of the cube unit and of Fixpipe, which the raw instructions and the Matmul object share. *Sums* are
// what L0C holds: a `Plain` of float32, or of int32 for integer factors.
namespace tilecalc::sim {

/// The most terms of a `Factor`. So many products of 8-bit integers have an exact sum in float32.
inline constexpr int64_t kMostTerms = 1024;

/// A piece of an operand. It has a row for each row or column of the result, and a column for each term.
class Factor {
 public:
  /// With `is_transposed`, the operand is stored with a row for each term.
  Factor(Core& core, const Place& place, const Layout& layout, Window window, bool is_transposed = false);

  cube::Matrix matrix() const;

  /// `exponents` has a byte for each 32 terms of each row.
  void scale(const Plain& exponents);

  /// Each two terms become four, at the places that `indices` gives in two bits for each.
  void spread(const Plain& indices);

  void round_to_hf32(bool is_away);

 private:
  void widen_all();

  const Core& core_;
  Type type_;
  Window window_;
  bool is_transposed_;
  const std::byte* first_ = nullptr;
  int64_t pitch_ = 0;  // in elements
  std::optional<Plain> stored_;
  std::vector<float> floats_;
};

/// Returns the type of the sums, and stops unless the chip can multiply the two.
Type type_of_sums(const Core& core, Type left, Type right, bool is_scaled);

/// Gives each row these values, which are of the type `source`.
void start_from_row(Plain& sums, Type type, const Plain& row, Type source);

void add_product(Plain& sums, Type type, const Factor& left, const Factor& right, int64_t terms);

/// What Fixpipe does to sums on their way out.
struct Finish {
  Type source;
  Type target;
  bool has_relu = false;
  std::vector<uint64_t> scales{};  // none, one for all columns, or one for each
};

/// Returns a window of the sums in the target's type, with zeros on the right up to `columns`.
Plain finished(const Core& core, const Plain& sums, Window window, const Finish& finish, int64_t columns);

/// Reads the scales of some columns.
std::vector<uint64_t> scales_at(const Place& place, Range columns);

}  // namespace tilecalc::sim
