#ifndef ARRANGEMENTS_H_
#define ARRANGEMENTS_H_

// Quantisation, selection and changes of layout, as both chips have them.

#include "tables.h"

inline void TryQuantisation(Bench& bench) {
  const int rows = bench.Between(1, 6);
  FillAll<half>(bench, -14, 14);
  bench.Upload();
  const auto factors = bench.Tensor<half>(2);
  AscendQuant(bench.Tensor<int8_t>(0), bench.Tensor<half>(1), factors, factors[64], 64, 64, rows * 64);
  AscendQuant(bench.Tensor<int8_t>(0)[1024], bench.Tensor<half>(1), ScratchOf(bench), 2.5F, 0.5F, rows * 64);
  const auto quantised = [](half x, half scale, half offset) {
    const half product = x * scale;
    const half sum = product + offset;
    return static_cast<int8_t>(std::clamp(std::nearbyint(static_cast<float>(sum)), -128.0F, 127.0F));
  };
  const half* model = bench.Model<half>(2);
  for (int index = 0; index < rows * 64; ++index) {
    const half x = bench.Model<half>(1)[index];
    bench.Model<int8_t>(0)[index] = quantised(x, model[index % 64], model[64 + (index % 64)]);
    bench.Model<int8_t>(0)[1024 + index] = quantised(x, 2.5, 0.5);
  }
  bench.Compare("AscendQuant");
}

/// A row of 24 numbers takes 32 in a target of 16 bits.
inline void TryDequantisation(Bench& bench) {
  const Table table = {bench.Between(2, 6), bench.Between(1, 24), 24};
  FillAll(bench, -2, 2);
  bench.Fill<int32_t>(1, -5000, 5000);
  bench.Upload();
  AscendDequant(bench.Tensor<bfloat16_t>(0), bench.Tensor<int32_t>(1), bench.Tensor<float>(2),
                {table.Info().srcM, 24, table.Info().oriSrcK});
  table.ForEach([&](int row, int column, int at) {
    bench.Model<bfloat16_t>(0)[(row * 32) + column] = bench.Model<int32_t>(1)[at] * bench.Model<float>(2)[column];
  });
  bench.Compare("AscendDequant");
}

/// The source is 16 by 64, with two groups.
template <bool kIsTransposed>
void TryAntiQuantisation(Bench& bench) {
  FillAll<half>(bench, -2, 2);
  bench.Fill<int8_t>(1, -100, 100);
  bench.Upload();
  auto source = bench.Tensor<int8_t>(1);
  source.SetSize(16 * 64);
  auto scale = bench.Tensor<half>(2);
  const uint32_t shape[] = {kIsTransposed ? 16 : 2, kIsTransposed ? 2 : 64};
  scale.SetShapeInfo(ShapeInfo(2, shape));
  AscendAntiQuant<int8_t, half, kIsTransposed>(bench.Tensor<half>(0), source, bench.Tensor<half>(3), scale,
                                               ScratchOf(bench), kIsTransposed ? 64 : 16);
  Table{16, 64, 64}.ForEach([&](int row, int column, int at) {
    const int group = kIsTransposed ? (row * 2) + (column / 32) : (row / 8 * 64) + column;
    const half sum = bench.Model<int8_t>(1)[at] + bench.Model<half>(3)[group];
    bench.Model<half>(0)[at] = sum * bench.Model<half>(2)[group];
  });
  bench.Compare("AscendAntiQuant");
}

inline void TryDropOut(Bench& bench, uint32_t mask_pitch) {
  const Table table = {bench.Between(1, 8), 64, 64};
  FillAll(bench, -2, 2);
  bench.Fill<uint8_t>(2, 0, mask_pitch < 64 ? 255.9 : 1.9);
  bench.Upload();
  DropOut(bench.Tensor<float>(0), bench.Tensor<float>(1), bench.Tensor<uint8_t>(2), 0.8F,
          {table.Info().srcM, 64, mask_pitch});
  table.ForEach([&](int row, int column, int at) {
    const uint8_t* mask = bench.Model<uint8_t>(2) + (row * mask_pitch);
    const bool is_kept = mask_pitch < 64 ? (mask[column / 8] >> (column % 8)) % 2 != 0 : mask[column] != 0;
    bench.Model<float>(0)[at] = is_kept ? bench.Model<float>(1)[at] / 0.8 : 0;
  });
  bench.Compare<float>("DropOut", 1e-6);
}

template <TopKMode kMode>
void TryTopK(Bench& bench) {
  constexpr bool kIsShort = kMode == TopKMode::TOPK_NSMALL;
  const int columns = bench.Between(12, kIsShort ? 32 : 96);
  const Table table = {bench.Between(1, 8), columns, (columns + 31) / 32 * 32};
  const int kept = bench.Between(1, 12);
  const bool takes_largest = bench.Between(0, 1) != 0;
  FillAll(bench, -3, 3);
  bench.Fill<int32_t>(2, 0, 1000);
  bench.Fill<uint8_t>(3, 0, 1.3);
  bench.Upload();
  TopK<float, true, !kIsShort, false, kMode>(bench.Tensor<float>(0), bench.Tensor<int32_t>(0)[kSecond],
                                             bench.Tensor<float>(1), bench.Tensor<int32_t>(2), bench.Tensor<bool>(3),
                                             kept, 0, {table.rows, table.pitch, columns}, takes_largest);
  const float* x = bench.Model<float>(1);
  table.ForEach([&](int row, int column, int at) {
    const int rank = SumOver(columns, [&](int other) {
      const float rival = x[table.At(row, other)];
      return rival == x[at] ? other < column : (rival > x[at]) == takes_largest;
    });
    if (rank >= kept) return;
    const int place = (row * (kIsShort ? kept : (kept + 7) / 8 * 8)) + rank;
    const bool is_finished = !kIsShort && bench.Model<uint8_t>(3)[row] != 0;
    bench.Model<float>(0)[place] = x[at];
    bench.Model<int32_t>(0)[kSecond + place] = is_finished ? columns : bench.Model<int32_t>(2)[kIsShort ? at : column];
  });
  bench.Compare("TopK");
}

inline void TryLogicalSums(Bench& bench) {
  const Table table = {bench.Between(1, 4), bench.Between(1, 5), 32};
  bench.Fill<uint8_t>(1, 0, 1.99);
  bench.Fill<int16_t>(2, -3000, 9000);
  bench.Upload();
  const uint32_t shape[] = {table.Info().srcM, table.Info().oriSrcK};
  ReduceAll<uint8_t, Pattern::Reduce::AR>(bench.Tensor<uint8_t>(0), bench.Tensor<uint8_t>(1), shape, true);
  ReduceAny<uint8_t, Pattern::Reduce::RA>(bench.Tensor<uint8_t>(0)[32], bench.Tensor<uint8_t>(1), shape, true);
  ReduceXorSum(bench.Tensor<int16_t>(0)[32], bench.Tensor<int16_t>(2), bench.Tensor<int16_t>(2)[64], 16);
  auto* result = bench.Model<uint8_t>(0);
  std::fill_n(result, table.rows, 1);
  std::fill_n(result + 32, table.columns, 0);
  table.ForEach([&](int row, int column, int at) {
    result[row] &= bench.Model<uint8_t>(1)[at];
    result[32 + column] |= bench.Model<uint8_t>(1)[at];
  });
  const int16_t* words = bench.Model<int16_t>(2);
  const double sum = SumOver(16, [&](int index) { return words[index] ^ words[64 + index]; });
  bench.Model<int16_t>(0)[32] = std::clamp(sum, -32768.0, 32767.0);
  bench.Compare("logical reductions");
}

inline void TryPadding(Bench& bench) {
  struct {
    int srcHeight, srcWidth, srcOriWidth;
  } tiling = {bench.Between(1, 8), 13, 13};
  const int left = bench.Between(0, 3);
  FillAll(bench, -2, 2);
  bench.Upload();
  const auto out = bench.Tensor<float>(0);
  Pad(out, bench.Tensor<float>(1), PadParams(left, 3 - left, 9), tiling);
  tiling.srcWidth = 16;
  Pad(out[kSecond], bench.Tensor<float>(1), PadParams(0, 2, 7), ScratchOf(bench), tiling);
  UnPad(out[kThird], bench.Tensor<float>(1), UnPadParams(0, 3), tiling);
  auto* result = bench.Model<float>(0);
  const float* x = bench.Model<float>(1);
  Table{tiling.srcHeight, 16, 16}.ForEach([&](int row, int column, int at) {
    result[at] = column >= left && column < left + 13 ? x[(row * 13) + column - left] : 9;
    result[kSecond + at] = column == 13 || column == 14 ? 7 : x[at];
    if (column < 13) result[kThird + (row * 13) + column] = x[at];
  });
  bench.Compare("Pad");
}

struct NumberedFields {
  int param0, param1, param2, param3, param4, param6, param9;
};

/// There are two heads of 32 over a sequence of 16, in each of two batches.
inline void TryHeads(Bench& bench, TransposeType type) {
  FillAll<half>(bench, -100, 100);
  bench.Upload();
  Transpose(bench.Tensor<half>(0), bench.Tensor<half>(1), type, NumberedFields{16, 2, 2, 32, 16, 1, 16});
  const Table head = {16, 32, 32, true};
  const Table joined = {16, 64, 64, true};
  const Table of_step = {2, 32, 32, true};
  for (int index = 0; index < 2048; ++index) {
    const int batch = index / 1024 * 1024;
    const int number = index / 512 % 2;
    const int step = index / 32 % 16;
    const int column = index % 32;
    const int apart = (number * 512) + head.At(step, column);
    const int together = joined.At(step, (number * 32) + column);
    const int plain = (step * 64) + (number * 32) + column;
    const std::pair<int, int> routes[] = {{apart, plain},    {apart, (step * 64) + of_step.At(number, column)},
                                          {together, apart}, {together, index % 1024},
                                          {apart, plain},    {apart, together}};
    const auto [from, to] = routes[static_cast<int>(type) - 1];
    bench.Model<half>(0)[batch + to] = bench.Model<half>(1)[batch + from];
  }
  bench.Compare("Transpose of heads");
}

inline void TryChannelsLast(Bench& bench) {
  const int channels = bench.Between(1, 9);
  FillAll(bench, -100, 100);
  bench.Upload();
  const auto out = bench.Tensor<float>(0);
  Transpose(out, bench.Tensor<float>(1), ScratchOf(bench),
            TransposeParamsExt(2, channels, 2, 8, TransposeType::TRANSPOSE_NCHW2NHWC));
  Transpose(out[kSecond], out, ScratchOf(bench),
            TransposeParamsExt(2, channels, 2, 8, TransposeType::TRANSPOSE_NHWC2NCHW));
  Table{2 * channels, 16, 16}.ForEach([&](int row, int point, int at) {
    bench.Model<float>(0)[(((row / channels * 16) + point) * channels) + (row % channels)] = bench.Model<float>(1)[at];
    bench.Model<float>(0)[kSecond + at] = bench.Model<float>(1)[at];
  });
  bench.Compare("Transpose to NHWC");
}

/// Two images of 18 channels, with a depth of 1 and a plane of 1 by 2, go there and back.
template <DataFormat kFormat>
void TryTransData(Bench& bench) {
  static constexpr TransDataConfig kThere = {DataFormat::NCDHW, kFormat};
  static constexpr TransDataConfig kBack = {kFormat, DataFormat::NCDHW};
  FillAll<half>(bench, -100, 100);
  bench.Upload();
  const auto plain = MakeLayout(MakeShape(2, 18, 1, 1, 2), MakeStride());
  const auto other = MakeLayout(MakeShape(), MakeStride());
  const auto out = bench.Tensor<half>(0);
  TransData<kThere>(out, bench.Tensor<half>(1), TransDataParams<decltype(plain), decltype(other)>{plain, other});
  TransData<kBack>(out[1024], out, TransDataParams<decltype(other), decltype(plain)>{other, plain});
  constexpr bool kIsFractal = kFormat == DataFormat::FRACTAL_Z_3D;
  std::fill_n(bench.Model<half>(0), kIsFractal ? 1024 : 128, 0);
  Table{36, 2, 16}.ForEach([&](int row, int point, int at) {
    const int image = row / 18;
    const int channel = row % 18;
    const int line =
        kIsFractal ? (((channel / 16 * 2) + point) * 16) + image : (((image * 2) + (channel / 16)) * 2) + point;
    bench.Model<half>(0)[(line * 16) + (channel % 16)] = bench.Model<half>(1)[at];
    bench.Model<half>(0)[1024 + at] = bench.Model<half>(1)[at];
  });
  bench.Compare("TransData");
}

/// Global memory holds the second region as 16 rows of 64, and then takes the copies back out of UB.
inline void TrySlicedCopies(Bench& bench, GM_ADDR workspace) {
  const uint32_t gap = bench.Between(0, 9);
  FillAll(bench, -100, 100);
  bench.Upload();
  GlobalTensor<float> global;
  global.SetGlobalBuffer(reinterpret_cast<float*>(workspace));
  DataCopy(global, bench.Tensor<float>(1), 1024);
  PipeBarrier<PIPE_ALL>();
  const auto out = bench.Tensor<float>(0);
  const SliceInfo spread[] = {{3, 3 + 31 + gap, gap, 2, 64}, {1, 7, 2, 1, 16}};
  const SliceInfo packed[] = {{8, 39, 0, 2, 40}, {0, 2, 0, 1, 3}};
  DataCopy(out, global, packed, spread, 2);
  PipeBarrier<PIPE_ALL>();
  DataCopy(global, bench.Tensor<float>(2), Nz2NdParamsFull(2, 3, 32, 1, 4, 32, 96));
  PipeBarrier<PIPE_ALL>();
  DataCopy(out[kSecond], global, 192);
  Table{3, 32, 32}.ForEach([&](int row, int column, int at) {
    auto* result = bench.Model<float>(0);
    result[(row * 40) + 8 + column] = bench.Model<float>(1)[((1 + (3 * row)) * 64) + 3 + column + (column / 16 * gap)];
    for (int matrix = 0; matrix < 2; ++matrix) {
      result[kSecond + (matrix * 96) + at] =
          bench.Model<float>(2)[(matrix * 256) + Table{4, 32, 32, true}.At(row, column)];
    }
  });
  bench.Compare("sliced copies");
}

/// The first is the slope of lgamma, and the second is close to the exact GELU.
inline void TryFurtherFunctions(Bench& bench) {
  FillAll(bench, -2.9, -2.1);
  bench.Fill<float>(2, 0.1, 4);
  bench.Upload();
  Digamma(bench.Tensor<float>(0), bench.Tensor<float>(1), 64);
  Digamma(bench.Tensor<float>(0)[64], bench.Tensor<float>(2), ScratchOf(bench), 64);
  for (int index = 0; index < 128; ++index) {
    const double x = bench.Model<float>(1 + (index / 64))[index % 64];
    bench.Model<float>(0)[index] = (std::lgamma(x + 1e-6) - std::lgamma(x - 1e-6)) / 2e-6;
  }
  bench.Compare<float>("Digamma", 1e-5);
  bench.Upload();
  FasterGeluV2(bench.Tensor<float>(0), bench.Tensor<float>(2), 64);
  for (int index = 0; index < 64; ++index) {
    const double x = bench.Model<float>(2)[index];
    bench.Model<float>(0)[index] = x * (1 + std::erf(x / std::sqrt(2.0))) / 2;
  }
  bench.Compare<float>("FasterGeluV2", 0.05);
}

inline void TrySaturation(Bench& bench) {
  FillAll<half>(bench, 40000, 60000);
  bench.Upload();
  for (const bool saturates : {true, false}) {
    AscendCUtils::SetOverflow(saturates ? 0 : 1);
    Add(bench.Tensor<half>(0)[saturates ? 0 : 16], bench.Tensor<half>(1), bench.Tensor<half>(2), 16);
    std::fill_n(bench.Model<half>(0) + (saturates ? 0 : 16), 16, saturates ? 65504 : INFINITY);
  }
  bench.Compare("saturation");
}

inline void TryArrangements(Bench& bench) {
  TrySaturation(bench);
  TryQuantisation(bench);
  TryDequantisation(bench);
  TryAntiQuantisation<false>(bench);
  TryAntiQuantisation<true>(bench);
  for (const uint32_t mask_pitch : {8, 32, 64, 96}) TryDropOut(bench, mask_pitch);
  TryTopK<TopKMode::TOPK_NORMAL>(bench);
  TryTopK<TopKMode::TOPK_NSMALL>(bench);
  TryLogicalSums(bench);
  TryPadding(bench);
  for (int type = 1; type <= 6; ++type) TryHeads(bench, static_cast<TransposeType>(type));
  TryChannelsLast(bench);
  TryTransData<DataFormat::NDC1HWC0>(bench);
  TryTransData<DataFormat::FRACTAL_Z_3D>(bench);
  TryFurtherFunctions(bench);
}

#endif
