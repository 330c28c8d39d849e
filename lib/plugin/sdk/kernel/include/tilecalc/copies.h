#ifndef TILECALC_KERNEL_COPIES_H_
#define TILECALC_KERNEL_COPIES_H_

// Copies between global memory and UB, and within UB.

#include "tensors.h"

namespace AscendC {

struct DataCopyParams {
  DataCopyParams() = default;
  constexpr DataCopyParams(tk::Whole rows, tk::Whole length, tk::Whole source_gap, tk::Whole target_gap)
      : blockCount(rows), blockLen(length), srcStride(source_gap), dstStride(target_gap) {}

  int64_t blockCount = 1;
  int64_t blockLen = 0;
  union {
    int64_t srcStride = 0;
    int64_t srcGap;
  };
  union {
    int64_t dstStride = 0;
    int64_t dstGap;
  };
};

struct DataCopyExtParams {
  DataCopyExtParams() = default;
  constexpr DataCopyExtParams(tk::Whole rows, tk::Whole length, tk::Whole source_gap, tk::Whole target_gap,
                              tk::Whole reserved)
      : blockCount(rows), blockLen(length), srcStride(source_gap), dstStride(target_gap), rsv(reserved) {}

  int64_t blockCount = 1;
  int64_t blockLen = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  int64_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  constexpr DataCopyPadExtParams(bool has_value, tk::Whole left, tk::Whole right, T value)
      : isPad(has_value), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  int64_t leftPadding = 0;
  int64_t rightPadding = 0;
  T paddingValue{};
};

/// Its padding value is the bits of an element.
using DataCopyPadParams = DataCopyPadExtParams<uint64_t>;

}  // namespace AscendC

namespace tilecalc_kernel {

template <class Params>
Copy CopyOf(const char* name, Copy::Way way, Copy::Form form, const Operand& target, const Operand& source,
            const Params& params) {
  return {name, way, form, target, source, params.blockLen, params.blockCount, params.srcStride, params.dstStride};
}

template <class T>
void IssuePadded(Copy copy, const AscendC::DataCopyPadExtParams<T>& padding) {
  copy.has_padding_value = padding.isPad;
  copy.left_padding = padding.leftPadding;
  copy.right_padding = padding.rightPadding;
  copy.padding = ScalarOf<T>(padding.paddingValue);
  Issue(copy);
}

}  // namespace tilecalc_kernel

#define TILECALC_DATA_COPY(Target, Source, way)                                                            \
  template <class T>                                                                                       \
  void DataCopy(const Target<T>& dst, const Source<T>& src, tk::Whole count) {                             \
    tk::Issue(tk::Copy{"DataCopy", tk::Copy::way, tk::Copy::kCount, tk::At(dst), tk::At(src), count});     \
  }                                                                                                        \
  template <class T>                                                                                       \
  void DataCopy(const Target<T>& dst, const Source<T>& src, const DataCopyParams& params) {                \
    tk::Issue(tk::CopyOf("DataCopy", tk::Copy::way, tk::Copy::kBlocks, tk::At(dst), tk::At(src), params)); \
  }

#define TILECALC_ATOMIC(Name, fold)                            \
  template <class T>                                           \
  void Name() {                                                \
    tk::Issue(tk::AtomicMode{tk::Fold::fold, tk::kTypeOf<T>}); \
  }

namespace AscendC {

TILECALC_DATA_COPY(LocalTensor, GlobalTensor, kIn)
TILECALC_DATA_COPY(GlobalTensor, LocalTensor, kOut)
TILECALC_DATA_COPY(LocalTensor, LocalTensor, kWithin)

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& padding) {
  tk::IssuePadded(tk::CopyOf("DataCopyPad", tk::Copy::kIn, tk::Copy::kBytes, tk::At(dst), tk::At(src), params),
                  padding);
}

template <class T, class U = T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<U>& padding) {
  tk::IssuePadded(tk::CopyOf("DataCopyPad", tk::Copy::kIn, tk::Copy::kLongBytes, tk::At(dst), tk::At(src), params),
                  padding);
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  tk::Issue(tk::CopyOf("DataCopyPad", tk::Copy::kOut, tk::Copy::kBytes, tk::At(dst), tk::At(src), params));
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params) {
  tk::Issue(tk::CopyOf("DataCopyPad", tk::Copy::kOut, tk::Copy::kLongBytes, tk::At(dst), tk::At(src), params));
}

// These two are not in the documentation, but published kernels call them.

template <class T>
void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params) {
  tk::Issue(tk::CopyOf("DataCopy", tk::Copy::kOut, tk::Copy::kBlocks, tk::At(dst), tk::At(src), params));
}

template <class T>
void DataCopyPadGm2UBImpl(T* dst, T* src, const DataCopyExtParams& params, const DataCopyPadExtParams<T>& padding) {
  tk::IssuePadded(tk::CopyOf("DataCopyPad", tk::Copy::kIn, tk::Copy::kLongBytes, tk::At(dst), tk::At(src), params),
                  padding);
}

template <class T, TPosition kPosition = TPosition::MAX>
void SetPadValue(T value) {
  tk::Issue(tk::Setting{tk::Setting::kPadding, tk::ScalarOf<T>(value).bytes});
}

TILECALC_ATOMIC(SetAtomicAdd, kSum)
TILECALC_ATOMIC(SetAtomicMax, kMax)
TILECALC_ATOMIC(SetAtomicMin, kMin)

inline void SetAtomicNone() { tk::Issue(tk::AtomicMode{tk::Fold::kNone, tk::Type::kOther}); }
inline void DisableDmaAtomic() { SetAtomicNone(); }

template <class T, class Number = int>
void InitOutput(const GlobalTensor<T>& tensor, uint32_t size, Number value = 0) {
  tk::Issue(tk::FillGlobal{"InitOutput", tk::At(tensor), size, tk::ScalarOf<T>(value), false});
}

template <class T, class Number>
void InitGlobalMemory(const GlobalTensor<T>& tensor, tk::Whole size, Number value) {
  tk::Issue(tk::FillGlobal{"InitGlobalMemory", tk::At(tensor), size, tk::ScalarOf<T>(value), true});
}

template <class T, class Number>
void Fill(const GlobalTensor<T>& tensor, tk::Whole size, Number value) {
  tk::Issue(tk::FillGlobal{"Fill", tk::At(tensor), size, tk::ScalarOf<T>(value), true});
}

}  // namespace AscendC

#endif
