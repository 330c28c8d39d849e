#include "ops/matmul/matmul.h"

#include <memory>

#include "lib/base/simd/streaming.h"
#include "lib/tiling/split.h"
#include "ops/cube/reference.h"
#include "ops/matmul/problem.h"

namespace tilecalc::matmul {
namespace {

class Definition {
 public:
  Definition(const Case& request, std::span<const Tensor> inputs, Threads& threads)
      : problem_(problem_of(request)),
        extents_(problem_.extents),
        a_(inputs[kA], threads),
        b_(inputs[kB], threads),
        bias_(inputs[kBias].read(0, inputs[kBias].elements())) {}

  Products products() const { return {.rows = extents_.rows, .columns = extents_.columns, .terms = extents_.depth}; }

  void fill(const Runs& runs, Expected& expected) const {
    const cube::Patch patch = cube::Patch::of(runs, products());
    cube::Sums& sums = cube::Sums::of_this_thread();
    sums.start(std::ssize(patch.rows), patch.columns.size);
    for (const Range terms : Split::by_size(extents_.depth, cube::Sums::kRun)) {
      take_left(patch, terms, sums);
      take_right(patch, terms, sums);
      sums.add_run(terms.size);
    }
    for (int64_t row = 0; problem_.operands.options.bias && row < std::ssize(patch.rows); ++row) {
      for (int64_t i = 0; i < runs.length; ++i) sums.add((row * runs.length) + i, bias_[patch.columns.begin + i]);
    }
    sums.expect(extents_.depth, expected);
    if (problem_.dtype == Dtype::kInt8) make_exact(runs.elements(), expected);
  }

 private:
  void take_left(const cube::Patch& patch, Range terms, cube::Sums& sums) const {
    const float* a = a_.at(patch.matrix % problem_.batch.value_or(Batch()).of_a * extents_.rows * extents_.depth);
    const int64_t rows = std::ssize(patch.rows);
    if (!problem_.operands.options.transpose_a) {
      for (int64_t row = 0; row < rows; ++row) {
        const int64_t later = patch.rows[std::min(row + cube::kRowsAhead, rows - 1)];
        simd::prefetch_run(a, (later * extents_.depth) + terms.begin, terms.size);
        std::copy_n(a + (patch.rows[row] * extents_.depth) + terms.begin, terms.size, sums.left(row));
      }
      return;
    }
    for (int64_t term = 0; term < terms.size; ++term) {
      const float* column = a + ((terms.begin + term) * extents_.rows);
      simd::prefetch_run(column, (cube::kRowsAhead * extents_.rows) + patch.rows.front(), rows);
      for (int64_t row = 0; row < rows; ++row) sums.left(row)[term] = column[patch.rows[row]];
    }
  }

  void take_right(const cube::Patch& patch, Range terms, cube::Sums& sums) const {
    const float* b = b_.at(patch.matrix % problem_.batch.value_or(Batch()).of_b * extents_.columns * extents_.depth);
    const auto [first, columns] = patch.columns;
    if (!problem_.operands.options.transpose_b) {
      for (int64_t term = 0; term < terms.size; ++term) {
        const float* values = b + ((terms.begin + term) * extents_.columns) + first;
        simd::prefetch_run(values, cube::kRowsAhead * extents_.columns, columns);
        std::copy_n(values, columns, sums.right(term));
      }
      return;
    }
    for (int64_t column = 0; column < columns; ++column) {
      const float* values = b + ((first + column) * extents_.depth) + terms.begin;
      simd::prefetch_run(values, cube::kRowsAhead * extents_.depth, terms.size);
      for (int64_t term = 0; term < terms.size; ++term) sums.right(term)[column] = values[term];
    }
  }

  /// Float64 holds any sum of int8 products. The result wraps in 32 bits.
  static void make_exact(int64_t elements, Expected& expected) {
    for (double& value : std::span(expected.values).first(elements)) {
      value = static_cast<int32_t>(static_cast<int64_t>(value));
    }
    std::ranges::fill(expected.errors, 0);
  }

  Problem problem_;
  cube::Extents extents_;
  cube::Floats a_;
  cube::Floats b_;
  std::vector<double> bias_;
};

}  // namespace

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads) {
  const auto definition = std::make_shared<const Definition>(request, inputs, threads);
  return {.fill = [=](size_t /*output*/, const Runs& runs, Expected& expected) { definition->fill(runs, expected); },
          .products = definition->products()};
}

}  // namespace tilecalc::matmul
