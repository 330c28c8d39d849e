#ifndef BASIC_CALLS_H_
#define BASIC_CALLS_H_

// What the 950 adds to the basic API.

#include <algorithm>

#include "register_bench.h"

template <class Call, class Model>
void TryCall(Bench& bench, const char* name, Call call, Model model) {
  bench.Upload();
  call();
  model();
  bench.Compare(name);
}

template <class T>
void TryTensors(Bench& bench) {
  const int count = 2 * bench.Between(1, 100);
  const auto dst = bench.Tensor<T>(0);
  const auto left = bench.Tensor<T>(1);
  const auto right = bench.Tensor<T>(2);
  T* results = bench.Model<T>(0);
  const T* x = bench.Model<T>(1);
  const T* y = bench.Model<T>(2);
  for (int region = 1; region < 3; ++region) bench.Fill<T>(region, 1, sizeof(T) == 1 ? 100 : 30000);
  const auto each = [&](auto formula) {
    return [=] {
      for (int lane = 0; lane < count; ++lane) results[lane] = static_cast<T>(formula(lane));
    };
  };
  TryCall(
      bench, "Max", [&] { Max(dst, left, right, count); }, each([&](int lane) { return std::max(x[lane], y[lane]); }));
  TryCall(bench, "Subs", [&] { Subs(dst, T(9), left, count); }, each([&](int lane) { return 9 - x[lane]; }));
  TryCall(bench, "Adds", [&] { Adds(dst, left, right, count); }, each([&](int lane) { return x[lane] + y[0]; }));
  TryCall(
      bench, "Compares and Select",
      [&] {
        const auto bits = LocalTensor<uint8_t>(TPosition::VECCALC, kRegions * kRegionBytes, 64);
        Compares(bits, y[0], left, CMPMODE::LT, count);
        Select(dst, bits, T(5), left, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
      },
      each([&](int lane) { return y[0] < x[lane] ? T(5) : x[lane]; }));
  TryCall(
      bench, "Interleave", [&] { Interleave(dst, dst[256], left, right, count); },
      [&] {
        for (int lane = 0; lane < 2 * count; ++lane) {
          results[(lane / count * 256) + (lane % count)] = (lane % 2 == 0 ? x : y)[lane / 2];
        }
      });
  TryCall(
      bench, "DeInterleave", [&] { DeInterleave(dst, dst[256], left, count); },
      [&] {
        for (int lane = 0; lane < count; ++lane) results[(lane % 2 * 256) + (lane / 2)] = x[lane];
      });
  for (int lane = 0; lane < count; ++lane) bench.Model<uint32_t>(3)[lane] = (lane * 37 % 256) * sizeof(T);
  TryCall(
      bench, "Scatter", [&] { Scatter(dst, left, bench.Tensor<uint32_t>(3), sizeof(T), count); },
      [&] {
        for (int lane = 0; lane < count; ++lane) results[1 + (lane * 37 % 256)] = x[lane];
      });
  if constexpr (std::is_same_v<T, int64_t>) {
    bench.Model<T>(1)[count / 2] = (int64_t{1} << 60) + 1;
    TryCall(
        bench, "ReduceMax", [&] { ReduceMax(dst, left, right, count, true); },
        [&] {
          results[0] = x[count / 2];
          results[1] = count / 2;
        });
  }
}

inline void TryComplexNumbers(Bench& bench) {
  for (int lane = 0; lane < 100; ++lane) bench.Model<float>(1)[lane] = static_cast<float>(bench.Between(-9, 9)) + 0.5F;
  TryCall(
      bench, "Muls", [&] { Muls(bench.Tensor<complex64>(0), bench.Tensor<complex64>(1), complex64(2, 3), 50); },
      [&] {
        for (int lane = 0; lane < 50; ++lane) {
          const complex64 x = bench.Model<complex64>(1)[lane];
          bench.Model<complex64>(0)[lane] = {(2 * x.real) - (3 * x.imag), (3 * x.real) + (2 * x.imag)};
        }
      });
}

/// Global memory gets the second region's values before each of these.
inline void TryCopies(Bench& bench, GM_ADDR workspace) {
  GlobalTensor<int16_t> global;
  global.SetGlobalBuffer(reinterpret_cast<int16_t*>(workspace));
  const auto dst = bench.Tensor<int16_t>(0);
  auto* results = bench.Model<int16_t>(0);
  const int16_t* values = bench.Model<int16_t>(1);
  FillBytes(bench, 1);
  bench.Upload();
  DataCopy(global, bench.Tensor<int16_t>(1), kRegionBytes / 2);

  const uint32_t columns = bench.Between(1, 20);
  const uint32_t rows = bench.Between(1, 9);
  const uint32_t column_stride = bench.Between(0, 30);
  const uint32_t row_stride = bench.Between(0, 50);
  const NdDmaParams<int16_t, 2> params{{{column_stride, row_stride}, {1, 32}, {columns, rows}, {2, 0}, {1, 3}}, 77};
  const auto padded = [&](bool repeats_edges) {
    for (uint32_t row = 0; row < rows + 3; ++row) {
      for (uint32_t column = 0; column < columns + 3; ++column) {
        const uint32_t nearest = std::clamp(column, 2U, columns + 1);
        const int16_t value = values[(std::min(row, rows - 1) * row_stride) + ((nearest - 2) * column_stride)];
        results[(row * 32) + column] = repeats_edges || (row < rows && nearest == column) ? value : int16_t{77};
      }
    }
  };
  static constexpr NdDmaConfig kEdges{true};
  TryCall(bench, "axes", [&] { DataCopy(dst, global, params); }, [&] { padded(false); });
  TryCall(bench, "edges", [&] { DataCopy<int16_t, 2, kEdges>(dst, global, params); }, [&] { padded(true); });

  const int gap = bench.Between(-static_cast<int>(columns), 9);
  TryCall(
      bench, "loops",
      [&] {
        SetLoopModePara({2, 3, 14, 512, 100, 1024}, DataCopyMVType::OUT_TO_UB);
        DataCopyPad<int16_t, PaddingMode::Compact>(dst, global, DataCopyExtParams{rows, 2 * columns, 2 * gap, 0, 0},
                                                   {true, 0, 0, 5});
        ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
      },
      [&] {
        for (uint32_t loop = 0; loop < 6; ++loop) {
          for (uint32_t index = 0; index < AlignUp(rows * columns, 16); ++index) {
            const uint32_t source =
                (loop / 2 * 50) + (loop % 2 * 7) + (index / columns * (columns + gap)) + (index % columns);
            results[(loop * 256) + index] = index < rows * columns ? values[source] : int16_t{5};
          }
        }
      });
}

#endif
