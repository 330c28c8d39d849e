#ifndef TILECALC_KERNEL_INTERFACE_LIBRARY_H_
#define TILECALC_KERNEL_INTERFACE_LIBRARY_H_

// The high-level library's calls on matrices.

#include "operands.h"

namespace tilecalc::sim {

struct Matrix {
  int64_t rows;
  int64_t columns;
  int64_t pitch;  // the elements from one row to the next
};

struct MatrixReduction {
  const char* name;
  Fold fold;
  bool is_along_rows;  // each row gives one result
  bool spoils_source;
  Operand target;
  Operand source;
  Matrix shape;
  Scratch scratch;
};

struct Broadcasting {
  Operand target;
  Operand source;
  Matrix target_shape;
  Matrix source_shape;
  Scratch scratch;
};

struct RunningSum {
  Operand target;
  Operand last_row;
  Operand source;
  Matrix shape;
  bool is_along_rows;
  Scratch scratch;
};

struct Softmax {
  Operand target;
  Operand sums;
  Operand maxima;
  Operand source;
  Matrix shape;
  bool fills_blocks;  // each sum and maximum is repeated over a block
  Scratch scratch;
};

/// RMS normalisation, or with a `shift`, layer normalisation.
struct Normalisation {
  const char* name;
  Operand target;
  Operand source;
  Operand scale;
  Operand shift;
  Operand means;
  Operand variances;
  Matrix shape;
  Scalar epsilon;
  Scratch scratch;
};

/// Where a byte of the mask is 0, this takes the first source, and elsewhere the second. One of them is the scalar.
struct ByteSelection {
  Operand target;
  Operand first;
  Operand second;
  Operand mask;
  Scalar scalar;
  Matrix shape;
  int64_t mask_pitch;
  Scratch scratch;
};

using LibraryKinds = KindList<MatrixReduction, Broadcasting, RunningSum, Softmax, Normalisation, ByteSelection>;

}  // namespace tilecalc::sim

#endif
