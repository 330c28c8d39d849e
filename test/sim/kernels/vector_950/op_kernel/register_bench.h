#ifndef REGISTER_BENCH_H_
#define REGISTER_BENCH_H_

// A trial of registers loads them from the regions of a `Bench`, and stores its results to the first region.

#include "../../instructions/op_kernel/bench.h"

using Reg::MaskReg;
using Reg::RegTensor;

template <class T>
T* Place(Bench& bench, int region) {
  return reinterpret_cast<T*>(bench.Tensor<T>(region).GetPhyAddr());  // NOLINT(performance-no-int-to-ptr)
}

inline void FillBytes(Bench& bench, int region) {
  for (int index = 0; index < kRegionBytes / 8; ++index) bench.Model<uint64_t>(region)[index] = bench.Bits();
}

/// The bits of a trial's mask are the first of the last region.
inline bool IsActive(Bench& bench, int bit) { return ((bench.Model<uint8_t>(3)[bit / 8] >> (bit % 8)) & 1U) != 0; }

/// Runs `function(mask)` as a vector function under a random mask, and `model()` on the plain copy.
template <class Function, class Model>
void Try(Bench& bench, const char* name, Function function, Model model) {
  for (int word = 0; word < 4; ++word) bench.Model<uint64_t>(3)[word] = bench.Bits() | bench.Bits();
  bench.Upload();
  __VEC_SCOPE__ {
    MaskReg mask;
    Reg::LoadAlign(mask, Place<uint8_t>(bench, 3));
    function(mask);
  }
  model();
  bench.Compare(name);
}

template <class T, const Reg::RegTrait& kTrait = Reg::RegTraitNumOne>
RegTensor<T, kTrait> Loaded(Bench& bench, int region) {
  RegTensor<T, kTrait> values;
  Reg::LoadAlign(values, Place<T>(bench, region));
  return values;
}

template <class T, const Reg::RegTrait& kTrait>
void Keep(Bench& bench, const RegTensor<T, kTrait>& values, int position = 0) {
  Reg::StoreAlign(Place<T>(bench, 0) + (position * kLanes<T>), values,
                  Reg::CreateMask<T, Reg::MaskPattern::ALL, kTrait>());
}

#endif
