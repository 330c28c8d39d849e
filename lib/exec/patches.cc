#include "lib/exec/patches.h"

#include <utility>

#include "lib/base/simd/lanes.h"

namespace tilecalc::cube {
namespace {

using simd::kLanes;
using simd::Lanes;

// A patch leaves a few registers for the operands. With a single row it needs more vectors to keep the adders busy.
constexpr int kPatchRows = 6;
constexpr int kPatchVectors = simd::kRegisters / 8;
constexpr int kVectorsOfSingleRow = 8;

/// Its starts are those of the patch's first row and vector.
struct Patch {
  const float* left;
  const int64_t* left_starts;
  const float* right;
  const int64_t* right_starts;
  std::span<const int64_t> terms;  // of the operand that is gathered
  float* sums;
  int64_t pitch;
};

enum class Right : uint8_t { kPanel, kGathered };

template <Right kRight, int kRows, int kVectors>
[[gnu::flatten]] void add_patch(const Patch& patch) {
  constexpr bool kIsPanel = kRight == Right::kPanel;
  std::array<const float*, kRows> rows;
  std::array<const float*, kVectors> vectors;
  for (int row = 0; row < kRows; ++row) rows[row] = patch.left + patch.left_starts[row];
  for (int vector = 0; vector < kVectors; ++vector) {
    vectors[vector] = patch.right + (kIsPanel ? vector * kLanes : patch.right_starts[vector]);
  }
  std::array<std::array<Lanes, kVectors>, kRows> sums;
  for (int64_t term = 0; term < std::ssize(patch.terms); ++term) {
    const int64_t in_row = kIsPanel ? patch.terms[term] : term;
    const int64_t in_column = kIsPanel ? term * kVectors * kLanes : patch.terms[term];
#pragma GCC unroll 8
    for (int row = 0; row < kRows; ++row) {
      const Lanes factor = rows[row][in_row];
#pragma GCC unroll 8
      for (int vector = 0; vector < kVectors; ++vector) {
        sums[row][vector] = simd::multiply_add(factor, simd::load(vectors[vector] + in_column), sums[row][vector]);
      }
    }
  }
  float* target = patch.sums;
  const int64_t pitch = patch.pitch;
#pragma GCC unroll 8
  for (int row = 0; row < kRows; ++row, target += pitch) {
#pragma GCC unroll 8
    for (int vector = 0; vector < kVectors; ++vector) {
      simd::store(target + (vector * kLanes), simd::load(target + (vector * kLanes)) + sums[row][vector]);
    }
  }
}

/// Calls the loop for a patch of any size up to the given one.
template <Right kRight, int kRows, int kVectors>
void add_up_to(int64_t rows, int64_t vectors, const Patch& patch) {
  static constexpr auto kLoops = []<int... kIndex>(std::integer_sequence<int, kIndex...> /*indices*/) {
    return std::array{&add_patch<kRight, (kIndex / kVectors) + 1, (kIndex % kVectors) + 1>...};
  }(std::make_integer_sequence<int, kRows * kVectors>());
  kLoops[((rows - 1) * kVectors) + vectors - 1](patch);
}

template <int kRows, int kVectors>
// NOLINTNEXTLINE(readability-non-const-parameter): the patches write to the sums
void add_gathered_in(const Gathered& left, const Gathered& right, float* sums, int64_t pitch) {
  for (const Range across : Split::by_size(std::ssize(right.starts), kVectors)) {
    for (const Range down : Split::by_size(std::ssize(left.starts), kRows)) {
      add_up_to<Right::kGathered, kRows, kVectors>(down.size, across.size,
                                                   {.left = left.first,
                                                    .left_starts = &left.starts[down.begin],
                                                    .right = right.first,
                                                    .right_starts = &right.starts[across.begin],
                                                    .terms = right.terms,
                                                    .sums = sums + (down.begin * pitch) + (across.begin * kLanes),
                                                    .pitch = pitch});
    }
  }
}

}  // namespace

int64_t panel_width() { return kPatchVectors * kLanes; }

void add_panel(const Gathered& left, const float* panel, int64_t vectors, float* sums, int64_t pitch) {
  for (const Range down : Split::by_size(std::ssize(left.starts), kPatchRows)) {
    add_up_to<Right::kPanel, kPatchRows, kPatchVectors>(down.size, vectors,
                                                        {.left = left.first,
                                                         .left_starts = &left.starts[down.begin],
                                                         .right = panel,
                                                         .right_starts = nullptr,
                                                         .terms = left.terms,
                                                         .sums = sums + (down.begin * pitch),
                                                         .pitch = pitch});
  }
}

void add_gathered(const Gathered& left, const Gathered& right, float* sums, int64_t pitch) {
  if (left.starts.size() == 1) return add_gathered_in<1, kVectorsOfSingleRow>(left, right, sums, pitch);
  add_gathered_in<kPatchRows, kPatchVectors>(left, right, sums, pitch);
}

}  // namespace tilecalc::cube
