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
        bias_(inputs[kBias], threads) {}

  void fill(int64_t first, std::span<Expected> expected) const {
    const cube::Extents& extents = problem_.extents;
    const KernelOptions& options = problem_.operands.options;
    const int64_t a_step = options.transpose_a ? extents.rows : 1;
    const bool b_runs_along_depth = options.transpose_b || extents.columns == 1;
    auto next = expected.begin();
    cube::SumRow sums;
    for_each_row({.begin = first, .size = std::ssize(expected)}, extents.columns, [&](int64_t row, Range columns) {
      const float* a = a_.at(options.transpose_a ? row : row * extents.depth);
      if (!b_runs_along_depth) {
        sums.reset(columns.size);
        for (int64_t term = 0; term < extents.depth; ++term) {
          sums.add({.size = columns.size}, a[term * a_step], b_.at((term * extents.columns) + columns.begin));
        }
      }
      for (int64_t column = columns.begin; column < columns.end(); ++column) {
        cube::Sum sum = b_runs_along_depth ? cube::dot(a, a_step, b_.at(column * extents.depth), extents.depth)
                                           : sums[column - columns.begin];
        if (options.bias) sum.add(bias_[column]);
        *next++ = sum.expected(extents.depth);
      }
    });
  }

 private:
  cube::Problem problem_;
  cube::Floats a_;
  cube::Floats b_;
  cube::Floats bias_;
};

}  // namespace

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads) {
  return [definition = std::make_shared<const Definition>(request, inputs, threads)](
             size_t /*output*/, int64_t first, std::span<Expected> expected) { definition->fill(first, expected); };
}

}  // namespace tilecalc::matmul
