#ifndef OF_950_H_
#define OF_950_H_

// The calls that only the 950's library has.

#include "arrangements.h"

#if __NPU_ARCH__ == 3510

/// Unsigned values pass 2^63, and some of all are 0.
template <class T>
void FillWidely(Bench& bench) {
  FillAll<T>(bench, std::is_unsigned_v<T> ? 0 : -3, std::is_same_v<T, uint64_t> ? 1.8e19 : 3);
  for (int index = 0; index < 64; ++index) bench.Model<T>(bench.Between(1, 2))[bench.Between(0, 63)] = 0;
}

template <class T>
void TryFormulas(Bench& bench) {
  const int count = bench.Between(1, 64);
  FillWidely<T>(bench);
  bench.Fill<uint8_t>(3, 0, 1.99);
  bench.Upload();
  const auto out = bench.Tensor<T>(0);
  const auto flags = bench.Tensor<bool>(0)[2048];
  const auto x = bench.Tensor<T>(1);
  const auto y = bench.Tensor<T>(2);
  Clamp(out, x, T(1), y, count);
  Where(out[64], T(2), y, bench.Tensor<bool>(3), count);
  LogicalAnd(flags, x, y, count);
  LogicalXor(flags[64], x, y, count);
  LogicalNot(flags[128], x, count);
  LogicalOrs(flags[192], x, y[3], count);
  LogicalAnds(flags[256], T(2), y, count);
  for (int index = 0; index < count; ++index) {
    const T left = bench.Model<T>(1)[index];
    const T right = bench.Model<T>(2)[index];
    bench.Model<T>(0)[index] = std::min(std::max(left, T(1)), right);
    bench.Model<T>(0)[64 + index] = bench.Model<uint8_t>(3)[index] != 0 ? T(2) : right;
    const bool truths[] = {left != 0 && right != 0, (left != 0) != (right != 0), left == 0,
                           left != 0 || bench.Model<T>(2)[3] != 0, right != 0};
    for (int call = 0; call < 5; ++call) bench.Model<bool>(0)[2048 + (64 * call) + index] = truths[call];
  }
  bench.Compare("formulas");
}

inline void TryRealFormulas(Bench& bench) {
  FillAll(bench, -9, 9);
  float* special = bench.Model<float>(3) + 64;
  for (const float value : {NAN, INFINITY, -INFINITY}) special[bench.Between(0, 63)] = value;
  bench.Upload();
  const auto out = bench.Tensor<float>(0);
  const auto x = bench.Tensor<float>(1);
  Fma(out, x, bench.Tensor<float>(2), bench.Tensor<float>(3), 64);
  Hypot(out[64], x, bench.Tensor<float>(2), 64);
  Rint(out[128], x, ScratchOf(bench), 64);
  SinCos(out[192], out[256], x, 64);
  IsNan(out[320], bench.Tensor<float>(3)[64], 64);
  IsInf(out[384], bench.Tensor<float>(3)[64], 64);
  IsFinite(out[448], bench.Tensor<float>(3)[64], 64);
  for (int index = 0; index < 64; ++index) {
    const double a = bench.Model<float>(1)[index];
    const double b = bench.Model<float>(2)[index];
    const double results[] = {(a * b) + bench.Model<float>(3)[index],
                              std::sqrt((a * a) + (b * b)),
                              std::rint(a),
                              std::sin(a),
                              std::cos(a),
                              1.0 * std::isnan(special[index]),
                              1.0 * std::isinf(special[index]),
                              1.0 * std::isfinite(special[index])};
    for (int call = 0; call < 8; ++call) bench.Model<float>(0)[(64 * call) + index] = results[call];
  }
  bench.Compare<float>("formulas of floats", 1e-6);
}

template <class T>
void TryOrder(Bench& bench) {
  static constexpr SortConfig kDownwards = {SortType::RADIX_SORT, true};
  const uint32_t count = bench.Between(1, 100);
  FillWidely<T>(bench);
  bench.Upload();
  Sort<T, false, kDownwards>(bench.Tensor<T>(0), bench.Tensor<uint32_t>(0)[kSecond], bench.Tensor<T>(1), count);
  const uint32_t shape[] = {1, count};
  ReduceMax<T, Pattern::Reduce::AR>(bench.Tensor<T>(0)[128], bench.Tensor<T>(1), shape, false);
  const T* x = bench.Model<T>(1);
  for (uint32_t index = 0; index < count; ++index) {
    const int rank =
        SumOver(count, [&](uint32_t other) { return x[other] == x[index] ? other < index : x[other] > x[index]; });
    bench.Model<T>(0)[rank] = x[index];
    bench.Model<uint32_t>(0)[kSecond + rank] = index;
  }
  bench.Model<T>(0)[128] = bench.Model<T>(0)[0];
  bench.Compare("Sort");
}

/// Where rows are grouped, the last group is short.
template <QuantizePolicy kPolicy, int kAxis>
void TryPolicy(Bench& bench) {
  static constexpr QuantizeConfig kThere = {kPolicy, true, RoundMode::CAST_FLOOR, kAxis};
  static constexpr AntiQuantizeConfig kBack = {kPolicy, true, kAxis};
  constexpr int kRows = kAxis == 0 ? 34 : 8;
  constexpr int kColumns = kAxis == 0 ? 32 : 64;
  FillAll(bench, -9, 9);
  bench.Fill<half>(1, -20, 20);
  bench.Upload();
  const auto codes = bench.Tensor<int8_t>(0);
  Quantize<kThere>(codes, bench.Tensor<half>(1), bench.Tensor<float>(2), bench.Tensor<float>(3), {kRows, kColumns, 32});
  AntiQuantize<kBack>(bench.Tensor<half>(0)[768], codes, bench.Tensor<float>(2), bench.Tensor<float>(3),
                      {kRows, kColumns, 32});
  Table{kRows, kColumns, kColumns}.ForEach([&](int row, int column, int at) {
    const int groups[] = {0, column, row, kAxis == 0 ? (row / 32 * kColumns) + column : (row * 2) + (column / 32)};
    const float scale = bench.Model<float>(2)[groups[static_cast<int>(kPolicy)]];
    const float offset = bench.Model<float>(3)[groups[static_cast<int>(kPolicy)]];
    const float code = std::clamp(std::floor((bench.Model<half>(1)[at] * scale) + offset), -128.0F, 127.0F);
    bench.Model<int8_t>(0)[at] = code;
    bench.Model<half>(0)[768 + at] = (code + offset) * scale;
  });
  bench.Compare("Quantize");
}

inline void TryAxes(Bench& bench) {
  FillAll(bench, -9, 9);
  bench.Upload();
  const uint32_t from[] = {2, 1, 3, 1};
  const uint32_t to[] = {2, 4, 3, 5};
  BroadcastTiling tiling;
  GetBroadcastTilingInfo<float>(4, to, from, false, tiling);
  const auto out = bench.Tensor<float>(0);
  Broadcast(out, bench.Tensor<float>(1), to, from, &tiling);
  Transpose(out[kSecond], bench.Tensor<float>(1), TransposeType::TRANSPOSE_ND2ND_102,
            NumberedFields{8, 3, 5, 0, 0, 0, 0});
  Transpose(out[kThird], bench.Tensor<float>(1), TransposeType::TRANSPOSE_ND2ND_210,
            NumberedFields{8, 3, 5, 0, 0, 0, 0});
  for (int index = 0; index < 120; ++index) {
    const int first = index / 15;
    const int second = index / 5 % 3;
    const int third = index % 5;
    bench.Model<float>(0)[index] = bench.Model<float>(1)[(first / 4 * 3) + second];
    bench.Model<float>(0)[kSecond + (((second * 8) + first) * 5) + third] = bench.Model<float>(1)[index];
    bench.Model<float>(0)[kThird + (((third * 3) + second) * 8) + first] = bench.Model<float>(1)[index];
  }
  bench.Compare("axes");
}

/// These are Random123's known answers for a counter of zeros and one of ones. The second row's counter wraps.
inline void TryPhilox(Bench& bench) {
  constexpr uint32_t kOfZeros[] = {0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8};
  constexpr uint32_t kOfOnes[] = {0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD};
  bench.Upload();
  const auto spare = bench.Tensor<uint32_t>(kRegions);
  PhiloxRandom<10>(bench.Tensor<uint32_t>(0), {~0U, ~0U}, {~0U, ~0U, ~0U, ~0U}, 4);
  PhiloxRandom<10>(bench.Tensor<float>(0)[8], {0, 0}, {0, 0, 0, 0}, 3);
  PhiloxRandom<10>(spare, {0, 0}, {~1U, ~0U, ~0U, ~0U}, {8, 2, 4});
  for (int index = 0; index < 4; ++index) {
    bench.Tensor<uint32_t>(0).SetValue(4 + index, spare.GetValue(4 + index));
    bench.Model<uint32_t>(0)[index] = kOfOnes[index];
    bench.Model<uint32_t>(0)[4 + index] = kOfZeros[index];
    if (index < 3) bench.Model<float>(0)[8 + index] = (kOfZeros[index] & 0x7FFFFFU) / 8388608.0;
  }
  bench.Compare("PhiloxRandom");
}

inline void TryLimits(Bench& bench) {
  bench.Upload();
  NumericLimits<half>::Lowest(bench.Tensor<half>(0), 1);
  NumericLimits<half>::DeNormMin(bench.Tensor<half>(0)[16], 1);
  NumericLimits<bfloat16_t>::Min(bench.Tensor<bfloat16_t>(0)[32], 1);
  NumericLimits<bfloat16_t>::NegativeInfinity(bench.Tensor<bfloat16_t>(0)[48], 1);
  NumericLimits<int16_t>::Max(bench.Tensor<int16_t>(0)[64], 1);
  bench.Model<half>(0)[0] = -65504;
  bench.Model<half>(0)[16] = 0x1p-24;
  bench.Model<bfloat16_t>(0)[32] = 0x1p-126;
  bench.Model<bfloat16_t>(0)[48] = -INFINITY;
  bench.Model<int16_t>(0)[64] = 32767;
  bench.Compare("NumericLimits");
}

inline void TryThe950(Bench& bench) {
  TryLimits(bench);
  TryFormulas<half>(bench);
  TryFormulas<int8_t>(bench);
  TryFormulas<uint64_t>(bench);
  TryRealFormulas(bench);
  TryOrder<float>(bench);
  TryOrder<int16_t>(bench);
  TryOrder<uint64_t>(bench);
  TryPolicy<QuantizePolicy::PER_CHANNEL, 1>(bench);
  TryPolicy<QuantizePolicy::PER_TOKEN, 1>(bench);
  TryPolicy<QuantizePolicy::PER_GROUP, 1>(bench);
  TryPolicy<QuantizePolicy::PER_GROUP, 0>(bench);
  TryAxes(bench);
  TryPhilox(bench);
}

#endif
#endif
