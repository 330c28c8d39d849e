#include "ops/matmul/matmul.h"

#include <memory>

#include "ops/cube/reference.h"
#include "ops/matmul/problem.h"

namespace tilecalc::matmul {
namespace {

class Definition {
 public:
  Definition(const Case& request, std::span<const Tensor> inputs, Threads& threads)
      : problem_(problem_of(request)),
        a_(inputs[kA], threads),
        b_(inputs[kB], threads),
        bias_(inputs[kBias].read(0, inputs[kBias].elements())) {}

  void fill(int64_t first, std::span<Expected> expected) const {
    const cube::Extents& extents = problem_.extents;
    const Batch batch = problem_.batch.value_or(Batch());
    Expected* next = expected.data();
    cube::SumRow sums;
    for_each_row({.begin = first, .size = std::ssize(expected)}, extents.columns, [&](int64_t line, Range columns) {
      const int64_t matrix = line / extents.rows;
      const float* a = a_.at(matrix % batch.of_a * extents.rows * extents.depth);
      const float* b = b_.at(matrix % batch.of_b * extents.columns * extents.depth);
      fill_row(a, b, line % extents.rows, columns, sums, next);
      next += columns.size;
    });
  }

 private:
  void fill_row(const float* a, const float* b, int64_t row, Range columns, cube::SumRow& sums, Expected* next) const {
    const cube::Extents& extents = problem_.extents;
    const KernelOptions& options = problem_.operands.options;
    const int64_t a_step = options.transpose_a ? extents.rows : 1;
    const bool b_runs_along_depth = options.transpose_b || extents.columns == 1;
    a += options.transpose_a ? row : row * extents.depth;
    if (!b_runs_along_depth) {
      sums.reset(columns.size);
      for (int64_t term = 0; term < extents.depth; ++term) {
        sums.add({.size = columns.size}, a[term * a_step], b + (term * extents.columns) + columns.begin);
      }
    }
    for (int64_t column = columns.begin; column < columns.end(); ++column) {
      cube::Sum sum = b_runs_along_depth ? cube::dot(a, a_step, b + (column * extents.depth), extents.depth)
                                         : sums[column - columns.begin];
      if (options.bias) sum.add(bias_[column]);
      *next++ = problem_.dtype == Dtype::kInt8 ? exactly(sum) : sum.expected(extents.depth);
    }
  }

  /// Float64 holds any sum of int8 products. The result wraps in 32 bits.
  static Expected exactly(const cube::Sum& sum) {
    return {.value = static_cast<double>(static_cast<int32_t>(static_cast<int64_t>(sum.value)))};
  }

  Problem problem_;
  cube::Floats a_;
  cube::Floats b_;
  std::vector<double> bias_;
};

}  // namespace

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads) {
  return [definition = std::make_shared<const Definition>(request, inputs, threads)](
             size_t /*output*/, int64_t first, std::span<Expected> expected) { definition->fill(first, expected); };
}

}  // namespace tilecalc::matmul
