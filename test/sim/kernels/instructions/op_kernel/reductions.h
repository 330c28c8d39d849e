#ifndef REDUCTIONS_H_
#define REDUCTIONS_H_

// Trials of the reductions, and of the library's calls on matrices.

#include "arithmetic.h"

/// Sums as a tree does, and rounds each step.
template <class T>
T TreeSum(const T* values, int count) {
  if (count == 1) return values[0];
  int left = 1;
  while (2 * left < count) left *= 2;
  return static_cast<T>(TreeSum(values, left) + TreeSum(values + left, count - left));
}

/// The result of some lanes of one repeat.
template <class T>
struct Reduced {
  Reduced(const T* source, Strides strides, const Reach& reach, int number, int first, int count, ReduceType type) {
    T terms[128] = {};
    for (int lane = first; lane < first + count; ++lane) {
      if (!reach.IsActive(number, lane)) continue;
      const T term = terms[lane - first] = source[strides.Element<T>(number, lane)];
      if (index >= 0 && !(type == ReduceType::MAX ? term > value : term < value)) continue;
      value = term;
      index = lane;
    }
    if (type == ReduceType::SUM) value = TreeSum(terms, count);
  }

  T value{};
  int index = -1;
};

template <class T>
using IndexOf = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;

template <class T>
void Expect(Bench& bench, const Reduced<T>& result, ReduceOrder order, int at) {
  if (order == ReduceOrder::ORDER_ONLY_VALUE) bench.Model<T>(0)[at] = result.value;
  if (order == ReduceOrder::ORDER_ONLY_INDEX) bench.Model<uint32_t>(0)[at] = result.index;
  if (order > ReduceOrder::ORDER_INDEX_VALUE) return;
  const int value_at = order == ReduceOrder::ORDER_VALUE_INDEX ? 0 : 1;
  bench.Model<T>(0)[(2 * at) + value_at] = result.value;
  bench.Model<IndexOf<T>>(0)[(2 * at) + 1 - value_at] = result.index;
}

template <class T, ReduceType kType, int kGroup>
void TryParts(Bench& bench) {
  for (int round = 0; round < kRounds; ++round) {
    bench.Fill<T>(1, -9, 9);
    bench.Upload();
    Reach reach = bench.AnyReach(kLanes<T>, Reach::kLeading);
    const Strides from = bench.AnyStrides<T>(reach);
    const int stride = bench.Between(0, 3);
    constexpr bool kHasIndex = kGroup == kLanes<T> && kType != ReduceType::SUM;
    const ReduceOrder order = kHasIndex ? static_cast<ReduceOrder>(round % 4) : ReduceOrder::ORDER_ONLY_VALUE;
    reach.Issue([&](auto sets, const auto& mask) {
      constexpr bool kSets = decltype(sets)::value;
      const LocalTensor<T> to = bench.Tensor<T>(0);
      const LocalTensor<T> source = bench.Tensor<T>(1);
      if (kGroup == 2) return PairReduceSum<T, kSets>(to, source, reach.repeats, mask, stride, from.block, from.repeat);
      if (kGroup < kLanes<T>) {
        return ReduceDataBlock<kType, T, T, kSets>(to, source, mask, reach.repeats, stride, from.block, from.repeat);
      }
      ReduceRepeat<kType, T, T, kSets>(to, source, mask, reach.repeats, stride, from.block, from.repeat, order);
    });
    constexpr int kGroups = kLanes<T> / kGroup;
    for (int part = 0; part < reach.repeats * kGroups; ++part) {
      const Reduced<T> result(bench.Model<T>(1), from, reach, part / kGroups, part % kGroups * kGroup, kGroup, kType);
      const int at = (part / kGroups * stride * kGroups) + (part % kGroups);
      if (result.index >= 0) Expect(bench, result, order, at);
    }
    bench.Compare("a reduction of parts");
  }
}

template <class T, ReduceType kType>
void IssueWhole(Bench& bench, Reach& reach, int stride) {
  const auto call = [&](const auto&... rest) {
    const LocalTensor<T> to = bench.Tensor<T>(0)[2];
    if constexpr (kType == ReduceType::SUM) ReduceSum(to, bench.Tensor<T>(1), bench.Tensor<T>(kRegions), rest...);
    if constexpr (kType == ReduceType::MAX) ReduceMax(to, bench.Tensor<T>(1), bench.Tensor<T>(kRegions), rest..., true);
    if constexpr (kType == ReduceType::MIN) ReduceMin(to, bench.Tensor<T>(1), bench.Tensor<T>(kRegions), rest..., true);
  };
  if (reach.form == Reach::kCount) call(reach.count);
  reach.Issue([&](auto /*sets*/, const auto& mask) { call(mask, reach.repeats, stride); });
}

template <class T, ReduceType kType>
void TryWhole(Bench& bench) {
  for (int round = 0; round < kRounds; ++round) {
    bench.Fill<T>(1, -9, 9);
    bench.Upload();
    Reach reach = bench.AnyReach(kLanes<T>, Reach::kCount, Reach::kBits);
    const Strides from{1, reach.form == Reach::kCount ? 8 : bench.Between(8, 20)};
    IssueWhole<T, kType>(bench, reach, from.repeat);
    T sums[8] = {};
    T in_order = 0;
    T& result = bench.Model<T>(0)[2];
    for (int number = 0; number < reach.repeats; ++number) {
      const Reduced<T> part(bench.Model<T>(1), from, reach, number, 0, kLanes<T>, kType);
      sums[number] = part.value;
      in_order += part.value;
      if (kType == ReduceType::SUM ||
          (number > 0 && !(kType == ReduceType::MAX ? part.value > result : part.value < result))) {
        continue;
      }
      result = part.value;
      bench.Model<IndexOf<T>>(0)[3] = from.Element<T>(number, part.index);
    }
    if (kType == ReduceType::SUM) result = reach.form == Reach::kCount ? in_order : TreeSum(sums, reach.repeats);
    if (kType == ReduceType::SUM && reach.form == Reach::kCount) {
      bench.Model<T>(0)[2] = GetAccVal<T>() == result ? result : T(-1);
    }
    bench.Compare("a whole reduction");
  }
}

template <class T>
void TryReductions(Bench& bench) {
  constexpr int kBlock = 32 / sizeof(T);
  TryParts<T, ReduceType::SUM, 2>(bench);
  TryParts<T, ReduceType::SUM, kBlock>(bench);
  TryParts<T, ReduceType::MAX, kBlock>(bench);
  TryParts<T, ReduceType::MIN, kBlock>(bench);
  TryParts<T, ReduceType::SUM, kLanes<T>>(bench);
  TryParts<T, ReduceType::MAX, kLanes<T>>(bench);
  TryParts<T, ReduceType::MIN, kLanes<T>>(bench);
  TryWhole<T, ReduceType::SUM>(bench);
  TryWhole<T, ReduceType::MAX>(bench);
  TryWhole<T, ReduceType::MIN>(bench);
}

/// A matrix of floats in the first source, whose rows are padded to whole blocks.
struct Sheet {
  explicit Sheet(Bench& own)
      : bench(own), rows(own.Between(1, 9)), columns(own.Between(2, 70)), pitch((columns + 7) / 8 * 8) {
    bench.Fill<float>(1, 0.5, 1.5);
    bench.Fill<float>(2, -2, 2);
    bench.Fill<float>(3, -2, 2);
    bench.Upload();
  }

  double At(uint32_t row, uint32_t column) const { return bench.Model<float>(1)[(row * pitch) + column]; }

  template <class Term>
  double SumOfRow(uint32_t row, Term term) const {
    double sum = 0;
    for (uint32_t column = 0; column < columns; ++column) sum += term(At(row, column));
    return sum;
  }

  double MeanOfRow(uint32_t row) const {
    return SumOfRow(row, [](double x) { return x; }) / columns;
  }

  /// Compares a result of so many rows and columns.
  template <class Value>
  void Expect(const char* name, uint32_t height, uint32_t width, Value value) const {
    for (uint32_t at = 0; at < height * width; ++at) {
      bench.Model<float>(0)[(at / width * pitch) + (at % width)] = value(at / width, at % width);
    }
    bench.Compare<float>(name, 0x1p-16);
    bench.Upload();
  }

  Bench& bench;
  uint32_t rows;
  uint32_t columns;
  uint32_t pitch;
};

struct LibraryTiling {
  uint32_t bLength;
  uint32_t sLength;
  uint32_t hLength;
  uint32_t originalHLength;
  uint32_t srcM = 0;
  uint32_t srcK = 0;
};

inline void TryMatrixReductions(Bench& bench) {
  const Sheet sheet(bench);
  const LocalTensor<float> to = bench.Tensor<float>(0);
  const LocalTensor<float> from = bench.Tensor<float>(1);
  const LocalTensor<uint8_t> scratch = bench.Tensor<uint8_t>(kRegions);
  const uint32_t shape[] = {sheet.rows, sheet.columns};
  const auto down = [&](uint32_t column, double (*fold)(double, double)) {
    double result = sheet.At(0, column);
    for (uint32_t row = 1; row < sheet.rows; ++row) result = fold(result, sheet.At(row, column));
    return result;
  };
  Sum(to, from, scratch, {sheet.rows, sheet.pitch, sheet.columns});
  sheet.Expect("Sum", 1, sheet.rows, [&](int, int row) { return sheet.MeanOfRow(row) * sheet.columns; });
  Mean(to, from, {sheet.rows, sheet.pitch, sheet.columns});
  sheet.Expect("Mean", 1, sheet.rows, [&](int, int row) { return sheet.MeanOfRow(row); });
  ReduceSum<float, Pattern::Reduce::AR>(to, from, scratch, shape, true);
  sheet.Expect("ReduceSum", 1, sheet.rows, [&](int, int row) { return sheet.MeanOfRow(row) * sheet.columns; });
  ReduceMean<float, Pattern::Reduce::RA>(to, from, shape, true);
  sheet.Expect("ReduceMean", 1, sheet.columns,
               [&](int, int column) { return down(column, [](double x, double y) { return x + y; }) / sheet.rows; });
  ReduceProd<float, Pattern::Reduce::RA>(to, from, shape, true);
  sheet.Expect("ReduceProd", 1, sheet.columns,
               [&](int, int column) { return down(column, [](double x, double y) { return x * y; }); });
  ReduceMax<float, Pattern::Reduce::RA>(to, from, shape, true);
  sheet.Expect("ReduceMax", 1, sheet.columns, [&](int, int column) { return down(column, fmax); });
  ReduceMin<float, Pattern::Reduce::RA>(to, from, scratch, shape, true);
  sheet.Expect("ReduceMin", 1, sheet.columns, [&](int, int column) { return down(column, fmin); });
}

inline void TryMatrices(Bench& bench) {
  const Sheet sheet(bench);
  const LocalTensor<float> to = bench.Tensor<float>(0);
  const LocalTensor<float> from = bench.Tensor<float>(1);
  const LocalTensor<float> unseen = bench.Tensor<float>(kRegions + 1);
  const LocalTensor<uint8_t> scratch = bench.Tensor<uint8_t>(kRegions);
  const LibraryTiling tiling{1, sheet.rows, sheet.pitch, sheet.columns};
  const float* gamma = bench.Model<float>(2);
  const float* beta = bench.Model<float>(3);

  SoftMax<float>(to, from, scratch, tiling, {sheet.rows, sheet.pitch, sheet.rows, sheet.columns});
  sheet.Expect("SoftMax", sheet.rows, sheet.columns, [&](int row, int column) {
    return std::exp(sheet.At(row, column)) / sheet.SumOfRow(row, [](double x) { return std::exp(x); });
  });
  RmsNorm(to, from, bench.Tensor<float>(2), scratch, 0.25F, tiling);
  sheet.Expect("RmsNorm", sheet.rows, sheet.columns, [&](int row, int column) {
    return sheet.At(row, column) * gamma[column] /
           std::sqrt((sheet.SumOfRow(row, [](double x) { return x * x; }) / sheet.columns) + 0.25);
  });
  LayerNorm(to, unseen, unseen[64], from, bench.Tensor<float>(2), bench.Tensor<float>(3), scratch, 0.25F, tiling);
  sheet.Expect("LayerNorm", sheet.rows, sheet.columns, [&](int row, int column) {
    const double mean = sheet.MeanOfRow(row);
    const double variance = (sheet.SumOfRow(row, [](double x) { return x * x; }) / sheet.columns) - (mean * mean);
    return ((sheet.At(row, column) - mean) * gamma[column] / std::sqrt(variance + 0.25)) + beta[column];
  });
  CumSum<float>(to, unseen, from, scratch, {sheet.rows, sheet.pitch});
  sheet.Expect("CumSum", sheet.rows, sheet.pitch, [&](int row, int column) {
    return sheet.At(row, column) + (column > 0 ? bench.Model<float>(0)[(row * sheet.pitch) + column - 1] : 0);
  });

  const uint32_t whole[] = {sheet.rows, sheet.pitch};
  const uint32_t one_row[] = {1, sheet.pitch};
  const uint32_t one_column[] = {sheet.rows, 1};
  Broadcast<float, 2, 0>(to, from, whole, one_row, scratch);
  sheet.Expect("Broadcast", sheet.rows, sheet.pitch, [&](int, int column) { return sheet.At(0, column); });
  BroadCast<float, 2, 1>(to, from, whole, one_column, scratch);
  sheet.Expect("BroadCast", sheet.rows, sheet.pitch, [&](int row, int) { return sheet.At(0, row); });

  bench.Fill<uint8_t>(3, 0, 2);
  bench.Upload();
  SelectWithBytesMask(to, from, 7.0F, bench.Tensor<uint8_t>(3), scratch, {sheet.rows, sheet.pitch, 96});
  sheet.Expect("SelectWithBytesMask", sheet.rows, sheet.pitch, [&](int row, int column) {
    return bench.Model<uint8_t>(3)[(row * 96) + column] != 0 ? 7 : sheet.At(row, column);
  });
}

#endif
