#ifndef TILECALC_KERNEL_SORTING_H_
#define TILECALC_KERNEL_SORTING_H_

#include "tensors.h"

namespace AscendC {

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;
};

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t* lengths, bool stops, tk::Whole valid_bits, tk::Whole repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stops),
        validBit(valid_bits),
        repeatTimes(repeats) {}

  uint16_t elementLengths[4] = {};
  bool ifExhaustedSuspension = false;
  int64_t validBit = 0;
  int64_t repeatTimes = 1;
};

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& values, const LocalTensor<uint32_t>& indices,
            tk::Whole repeats) {
  tk::Issue(tk::Sorting{"Sort32", tk::At(dst), tk::At(values), tk::At(indices), repeats, false});
}

template <class T, bool kIsWhole>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& values, const LocalTensor<uint32_t>& indices,
          const LocalTensor<T>& work, tk::Whole repeats) {
  tk::Issue(tk::Sorting{"Sort", tk::At(dst), tk::At(values), tk::At(indices), repeats, kIsWhole, tk::At(work)});
}

/// This chip sorts the values as they are, so the call only renames them.
template <class T>
void Concat(LocalTensor<T>& result, const LocalTensor<T>& src, const LocalTensor<T>& /*work*/, tk::Whole /*repeats*/) {
  result = src;
}

template <class T>
void Extract(const LocalTensor<T>& values, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& sorted,
             tk::Whole repeats) {
  tk::Issue(tk::Extraction{tk::At(values), tk::At(indices), tk::At(sorted), repeats});
}

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
  const tk::Operand sources[] = {tk::At(src.src1), tk::At(src.src2), tk::At(src.src3), tk::At(src.src4)};
  tk::Issue(tk::Merging{tk::At(dst), sources, params.elementLengths, params.validBit, params.ifExhaustedSuspension,
                        params.repeatTimes});
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
  const uint64_t counts = tk::Issue(tk::Query{tk::Query::kMerged});
  first = counts;
  second = counts >> 16U;
  third = counts >> 32U;
  fourth = counts >> 48U;
}

template <class T, bool kStops = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t* lengths, uint32_t* taken,
             tk::Whole valid_bits, tk::Whole repeats) {
  MrgSort(dst, src, MrgSort4Info(lengths, kStops, valid_bits, repeats));
  if (!kStops) return;
  uint16_t counts[4];
  GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
  for (int list = 0; list < 4; ++list) taken[list] = counts[list];
}

// A sorted element takes 8 bytes.
template <class T>
uint32_t GetSortLen(uint32_t count) {
  return count * (8 / sizeof(T));
}

template <class T>
uint32_t GetSortOffset(uint32_t offset) {
  return GetSortLen<T>(offset);
}

}  // namespace AscendC

#endif
