#ifndef TABLES_H_
#define TABLES_H_

// What the trials of the library share. All of a call's results lie in the first region, and its sources in the others.

#include <algorithm>
#include <numeric>
#include <vector>

#include "../../instructions/op_kernel/bench.h"

/// A matrix whose rows are padded to 16 elements. It fills at most half a region.
struct Table {
  int rows;
  int columns;
  int pitch;
  bool is_nz = false;

  int At(int row, int column) const {
    return is_nz ? (((column / 16 * rows) + row) * 16) + (column % 16) : (row * pitch) + column;
  }

  template <class Visit>
  void ForEach(Visit visit) const {
    for (int index = 0; index < rows * columns; ++index) {
      visit(index / columns, index % columns, At(index / columns, index % columns));
    }
  }

  SoftMaxShapeInfo Info() const {
    return {static_cast<uint32_t>(rows), static_cast<uint32_t>(pitch), static_cast<uint32_t>(rows),
            static_cast<uint32_t>(columns)};
  }
};

inline Table AnyTable(Bench& bench, bool is_nz = false) {
  const int columns = bench.Between(2, 48);
  return {bench.Between(1, 8), columns, (columns + 15) / 16 * 16, is_nz};
}

/// Where a call's further results start in the first region, in floats.
constexpr int kSecond = 512;
constexpr int kThird = 640;
constexpr int kFourth = 768;
constexpr int kFifth = 896;

template <class T = float>
void FillAll(Bench& bench, double least, double most) {
  for (int region = 0; region < kRegions; ++region) bench.Fill<T>(region, least, most);
}

inline LocalTensor<uint8_t> ScratchOf(const Bench& bench) { return bench.Tensor<uint8_t>(kRegions); }

template <class Term>
double SumOver(int count, Term term) {
  double sum = 0;
  for (int index = 0; index < count; ++index) sum += term(index);
  return sum;
}

#endif
