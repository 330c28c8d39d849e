#ifndef TILECALC_KERNEL_LIBRARY_FORMS_H_
#define TILECALC_KERNEL_LIBRARY_FORMS_H_

// What the headers of the high-level library share. Most of its calls have a form with a `sharedTmpBuffer`, and one
// without. Of a call's tiling struct, only the shape is read, so the struct's type is left to deduction.

#include "tensors.h"

/// `FORM` gets the other arguments, and then the scratch tensor as an argument and its parameter with a comma, or else
/// nothing for both.
#define TILECALC_BOTH_FORMS(FORM, ...) \
  FORM(__VA_ARGS__, , )                \
  FORM(__VA_ARGS__, scratch, [[maybe_unused]] const LocalTensor<uint8_t>& scratch, )

namespace tilecalc_kernel {

/// Makes the scratch memory of the form without a tensor.
inline Scratch ScratchIn() { return {}; }

inline Matrix Dense(int64_t rows, int64_t columns) { return {rows, columns, columns}; }

template <class T>
Operand AtIf(bool is_used, const AscendC::LocalTensor<T>& tensor) {
  return is_used ? At(tensor) : Operand();
}

template <class T>
inline constexpr bool kIsTensor = !std::is_convertible_v<T, double> && !kIsComplex<T>;

/// A number is converted to `T`.
template <class T, class Number, IfNumber<Number> = 0>
Term TermOf(Number number) {
  return {{0, 0, 0, kTypeOf<T>}, ScalarOf<T>(number)};
}

template <class T, class U>
Term TermOf(const AscendC::LocalTensor<U>& tensor) {
  return {At(tensor)};
}

/// Gives a number as the call's parameter of type `T` holds it.
template <class T, class Number>
float As(Number number) {
  return static_cast<float>(static_cast<T>(number));
}

template <class T>
constexpr int64_t PaddedToBlocks(int64_t elements) {
  constexpr int64_t kOfBlock = AscendC::ONE_BLK_SIZE * 8 / kBitsOf<T>;
  return (elements + kOfBlock - 1) / kOfBlock * kOfBlock;
}

}  // namespace tilecalc_kernel

#endif
