#ifndef TILECALC_KERNEL_OPERATORS_H_
#define TILECALC_KERNEL_OPERATORS_H_

// `dst = src0 + src1` and its kin, which work on whole tensors.

#include "elementwise.h"
#include "selection.h"

// The call is made when the result is assigned to `dst`.
#define TILECALC_OPERATOR(symbol, ...)                                           \
  template <class T>                                                             \
  auto operator symbol(const LocalTensor<T>& src0, const LocalTensor<T>& src1) { \
    return tk::Assignment{[src0, src1](const auto& dst) { __VA_ARGS__; }};       \
  }
#define TILECALC_COMPARISON(symbol, mode) \
  TILECALC_OPERATOR(symbol, Compare(dst, src0, src1, CMPMODE::mode, src0.GetSize()))

namespace AscendC {

TILECALC_OPERATOR(+, Add(dst, src0, src1, dst.GetSize()))
TILECALC_OPERATOR(-, Sub(dst, src0, src1, dst.GetSize()))
TILECALC_OPERATOR(*, Mul(dst, src0, src1, dst.GetSize()))
TILECALC_OPERATOR(/, Div(dst, src0, src1, dst.GetSize()))
TILECALC_OPERATOR(&, And(dst, src0, src1, dst.GetSize() * (sizeof(T) == 4 ? 2 : 1)))
TILECALC_OPERATOR(|, Or(dst, src0, src1, dst.GetSize() * (sizeof(T) == 4 ? 2 : 1)))

TILECALC_COMPARISON(<, LT)
TILECALC_COMPARISON(>, GT)
TILECALC_COMPARISON(==, EQ)
TILECALC_COMPARISON(<=, LE)
TILECALC_COMPARISON(>=, GE)
TILECALC_COMPARISON(!=, NE)

}  // namespace AscendC

#endif
