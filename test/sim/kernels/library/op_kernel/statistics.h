#ifndef STATISTICS_H_
#define STATISTICS_H_

// The softmax family and the normalisations, against their formulas in double.

#include "tables.h"

constexpr double kClose = 1e-4;

/// The calls read only the shape of a tiling, so one struct serves them all.
struct AnyTiling {
  int srcM, srcK, bLength, sLength, hLength, originalHLength, originalBLength, meanVarSize, n, c, d, hw, hwAlignSize;
};

inline AnyTiling TilingOf(const Table& table) {
  const auto [rows, columns, pitch, is_nz] = table;
  return {rows, pitch, 1, rows, pitch, columns, rows, pitch, 0, 0, 0, columns, pitch};
}

inline constexpr SoftmaxConfig kSingleValues = {true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

enum class Variant : uint8_t { kPlain, kLog, kSimple, kFlash, kFlashV2, kFlashV2Singles };

template <Variant kVariant, bool kIsNz = false>
void TrySoftmax(Bench& bench) {
  const Table table = AnyTable(bench, kIsNz);
  FillAll(bench, -3, 3);
  bench.Fill<float>(2, 1, 4);
  bench.Upload();
  const auto out = bench.Tensor<float>(0);
  const auto x = bench.Tensor<float>(1);
  const auto sums = bench.Tensor<float>(2);
  const auto maxima = bench.Tensor<float>(3);
  const AnyTiling tiling = TilingOf(table);
  if (kVariant == Variant::kPlain) {
    SoftMax<float, false, false, kIsNz>(out, out[kSecond], out[kThird], x, tiling, table.Info());
  } else if (kVariant == Variant::kLog) {
    LogSoftMax<float, false, kIsNz>(out, out[kSecond], out[kThird], x, ScratchOf(bench), tiling, table.Info());
  } else if (kVariant == Variant::kSimple) {
    SimpleSoftMax(out, sums, maxima, x, tiling, table.Info());
  } else if (kVariant == Variant::kFlash) {
    SoftmaxFlash(out, out[kSecond], out[kThird], x, out[kFourth], sums, maxima, tiling, true, table.Info());
  } else if (kVariant == Variant::kFlashV2) {
    SoftmaxFlashV2<float, true, false, false, kIsNz>(out, out[kSecond], out[kThird], x, out[kFourth], sums, maxima,
                                                     ScratchOf(bench), tiling, table.Info());
  } else {
    SoftmaxFlashV2<float, true, false, false, false, kSingleValues>(out, out[kFifth], out[kSecond], out[kThird], x,
                                                                    out[kFourth], sums, maxima, tiling, table.Info());
  }
  constexpr int kCopies = kVariant == Variant::kFlashV2Singles ? 1 : 8;
  constexpr bool kUpdates = kVariant >= Variant::kFlash;
  auto* result = bench.Model<float>(0);
  for (int row = 0; row < table.rows; ++row) {
    const auto value = [&](int column) -> double { return bench.Model<float>(1)[table.At(row, column)]; };
    const double old_sum = bench.Model<float>(2)[row * kCopies];
    const double old_most = bench.Model<float>(3)[row * kCopies];
    double own_most = value(0);
    for (int column = 1; column < table.columns; ++column) own_most = std::max(own_most, value(column));
    const double most = kUpdates ? std::max(own_most, old_most) : own_most;
    const double carried = kUpdates ? std::exp(old_most - most) : 0;
    const double sum =
        SumOver(table.columns, [&](int column) { return std::exp(value(column) - most); }) + (carried * old_sum);
    for (int column = 0; column < table.columns; ++column) {
      const double power = std::exp(value(column) - most);
      const double of_variant[] = {
          power / sum, std::log10(power / sum), std::exp(value(column) - old_most) / old_sum, power / sum, power,
          power};
      result[table.At(row, column)] = of_variant[static_cast<int>(kVariant)];
    }
    if (kVariant == Variant::kSimple) continue;
    std::fill_n(&result[kSecond + (row * kCopies)], kCopies, sum);
    std::fill_n(&result[kThird + (row * kCopies)], kCopies, most);
    std::fill_n(&result[kFourth + (row * kCopies)], kUpdates ? kCopies : 0,
                kVariant == Variant::kFlash ? carried * old_sum / sum : carried);
    if (kCopies == 1) result[kFifth + row] = own_most;
  }
  bench.Compare<float>("softmax", kClose);
}

/// The third form undoes a shift of each eighth of a row by `alpha` times its mean. Two calls that are joined as flash
/// attention joins them must then give the softmax of the row as it was before the shift.
inline void TryShiftedSoftmax(Bench& bench) {
  constexpr int kWidth = 512;
  constexpr double kAlpha = 0.5;
  FillAll<half>(bench, 0, 1);
  std::vector<double> row(2 * kWidth);
  for (int part = 0; part < 16; ++part) {
    const double level = bench.Real(-1, 1);
    std::generate_n(&row[part * 64], 64, [&] { return level + bench.Real(-1, 1); });
    const double mean = SumOver(64, [&](int index) { return row[(part * 64) + index]; }) / 64;
    for (int index = part * 64; index < (part + 1) * 64; ++index) {
      bench.Model<half>(1)[index] = row[index] - (kAlpha * mean);
    }
  }
  bench.Upload();
  const auto out = bench.Tensor<half>(kRegions + 1);
  const auto state = out[2 * kWidth].ReinterpretCast<float>();
  const auto x = bench.Tensor<half>(1);
  SoftmaxFlashV3<half, float>(out, state, state[8], state[16], x, out[3 * kWidth], state, state[8], state[16],
                              AnyTiling(), {1, kWidth, 1, kWidth, 1, 8, kAlpha});
  SoftmaxFlashV3<half, float, true>(out[kWidth], state, state[8], state[16], x[kWidth], out[3 * kWidth], state,
                                    state[8], state[16], AnyTiling(), {1, kWidth, 1, kWidth, 2, 8, kAlpha});
  const float correction = out.GetValue(3 * kWidth);
  const float scale = 1000 / state.GetValue(8);
  Muls(bench.Tensor<half>(0), out, correction * scale, kWidth);
  Muls(bench.Tensor<half>(0)[kWidth], out[kWidth], scale, kWidth);
  const double sum = SumOver(2 * kWidth, [&](int index) { return std::exp(row[index]); });
  for (int index = 0; index < 2 * kWidth; ++index) bench.Model<half>(0)[index] = 1000 * std::exp(row[index]) / sum;
  bench.Compare<half>("SoftmaxFlashV3", 0.01);
}

inline void TrySoftmaxGradient(Bench& bench, bool is_front) {
  const Table table = AnyTable(bench);
  FillAll(bench, -1, 1);
  bench.Upload();
  const auto out = bench.Tensor<float>(0);
  is_front ? SoftmaxGradFront(out, bench.Tensor<float>(1), bench.Tensor<float>(2), AnyTiling(), table.Info())
           : SoftmaxGrad(out, bench.Tensor<float>(1), bench.Tensor<float>(2), AnyTiling(), false, table.Info());
  const float* dy = bench.Model<float>(1);
  const float* y = bench.Model<float>(2);
  table.ForEach([&](int row, int /*column*/, int at) {
    const double sum =
        SumOver(table.columns, [&](int other) { return dy[table.At(row, other)] * y[table.At(row, other)]; });
    if (is_front) std::fill_n(bench.Model<float>(0) + (row * 8), 8, sum);
    if (!is_front) bench.Model<float>(0)[at] = (dy[at] - sum) * y[at];
  });
  bench.Compare<float>("SoftmaxGrad", kClose);
}

inline void TryAdjustment(Bench& bench) {
  const Table table = AnyTable(bench);
  FillAll(bench, 2, 3);
  const int row = bench.Between(0, 8);
  bench.Model<float>(1)[row * 8] = 1;
  bench.Upload();
  const bool is_found = AdjustSoftMaxRes(bench.Tensor<float>(0), bench.Tensor<float>(1), 0x3F800000, -7, table.Info());
  if (row < table.rows) std::fill_n(bench.Model<float>(0) + table.At(row, 0), table.pitch, -7);
  if (is_found != (row < table.rows)) AscendC::printf("AdjustSoftMaxRes gives the wrong answer\n");
  bench.Compare("AdjustSoftMaxRes");
}

enum class Norm : uint8_t { kBatch, kGroup, kDeep, kOfRows, kKnown };

template <Norm kNorm>
void CallNorm(const Bench& bench, const Table& table) {
  const auto out = bench.Tensor<float>(0);
  const auto x = bench.Tensor<float>(1);
  const auto gamma = bench.Tensor<float>(2);
  const auto beta = gamma[kSecond];
  const auto extra = bench.Tensor<float>(3);
  AnyTiling tiling = TilingOf(table);
  tiling.n = tiling.d = 2;
  tiling.c = 4;
  const LayerNormPara shape = {table.Info().srcM, table.Info().oriSrcK, table.Info().srcK};
  if (kNorm == Norm::kBatch) BatchNorm(out, out[kSecond], out[kThird], x, gamma, beta, 0.25F, tiling);
  if (kNorm == Norm::kGroup) GroupNorm(out, out[kSecond], out[kThird], x, gamma, beta, ScratchOf(bench), 0.25F, tiling);
  if (kNorm == Norm::kDeep) DeepNorm(out, out[kSecond], out[kThird], x, extra, beta, gamma, 3.0F, 0.25F, tiling);
  if (kNorm == Norm::kOfRows) LayerNorm(out, out[kSecond], out[kThird], x, gamma, beta, 0.25F, shape, tiling);
  if (kNorm == Norm::kKnown) {
    Normalize<float, float, false, NLCFG_NOBETA>(out, out[kThird], extra, extra[kSecond], x, gamma, beta, 0.25F, shape);
  }
}

template <Norm kNorm>
void TryNorm(Bench& bench) {
  Table table = AnyTable(bench);
  if (kNorm == Norm::kBatch) table = {bench.Between(4, 8), table.pitch, table.pitch};
  if (kNorm == Norm::kGroup) table.rows = 8;
  FillAll(bench, -2, 2);
  bench.Fill<float>(3, 0.5, 2);
  bench.Upload();
  CallNorm<kNorm>(bench, table);
  const auto set_of = [](int row, int column) {
    return kNorm == Norm::kBatch ? column : row / (kNorm == Norm::kGroup ? 2 : 1);
  };
  const auto value = [&](int at) -> double {
    return kNorm == Norm::kDeep ? (3 * bench.Model<float>(1)[at]) + bench.Model<float>(3)[at]
                                : bench.Model<float>(1)[at];
  };
  double powers[48][3] = {};
  table.ForEach([&](int row, int column, int at) {
    for (int power = 0; power < 3; ++power) powers[set_of(row, column)][power] += std::pow(value(at), power);
  });
  table.ForEach([&](int row, int column, int at) {
    const int set = set_of(row, column);
    const auto [count, sum, squares] = powers[set];
    const double mean = kNorm == Norm::kKnown ? bench.Model<float>(3)[set] : sum / count;
    const double variance =
        kNorm == Norm::kKnown ? bench.Model<float>(3)[kSecond + set] : (squares / count) - (mean * mean);
    const double inverse = 1 / std::sqrt(variance + 0.25);
    const int parameters[] = {row, row % 4, column, column, column};
    const float* factor = bench.Model<float>(2) + parameters[static_cast<int>(kNorm)];
    auto* result = bench.Model<float>(0);
    result[at] = ((value(at) - mean) * inverse * factor[0]) + (kNorm == Norm::kKnown ? 0 : factor[kSecond]);
    if (kNorm != Norm::kKnown) result[kSecond + set] = mean;
    result[kThird + set] = kNorm >= Norm::kOfRows ? inverse : variance;
  });
  bench.Compare<float>("normalisation", kClose);
}

/// The model is the gradient by differences, of the normalised row's product with dy.
inline void TryNormGradient(Bench& bench) {
  const Table table = {bench.Between(1, 4), bench.Between(4, 16), 16};
  FillAll(bench, -2, 2);
  const float* dy = bench.Model<float>(2);
  auto* gamma = bench.Model<float>(3);
  const auto moments = [&](const std::vector<double>& row) {
    const double mean = std::accumulate(row.begin(), row.end(), 0.0) / table.columns;
    return std::pair(mean, SumOver(table.columns, [&](int at) { return std::pow(row[at] - mean, 2); }) / table.columns);
  };
  const auto row_of = [&](int row) {
    const float* first = bench.Model<float>(1) + table.At(row, 0);
    return std::vector<double>(first, first + table.columns);
  };
  const auto normalised = [&](const std::vector<double>& row, int column) {
    return (row[column] - moments(row).first) / std::sqrt(moments(row).second + 0.25);
  };
  for (int row = 0; row < table.rows; ++row) std::tie(gamma[kSecond + row], gamma[kThird + row]) = moments(row_of(row));
  bench.Upload();
  const auto out = bench.Tensor<float>(0);
  const auto known = bench.Tensor<float>(3);
  LayerNormGrad(out, out[kSecond], bench.Tensor<float>(2), bench.Tensor<float>(1), known[kThird], known[kSecond], known,
                0.25F, TilingOf(table));
  LayerNormGradBeta(out[kThird], out[kFourth], out[kSecond], bench.Tensor<float>(2), TilingOf(table));
  auto* result = bench.Model<float>(0);
  std::fill_n(result + kThird, table.columns, 0);
  std::fill_n(result + kFourth, table.columns, 0);
  table.ForEach([&](int row, int column, int at) {
    const auto loss = [&](double step) {
      std::vector<double> moved = row_of(row);
      moved[column] += step;
      return SumOver(table.columns,
                     [&](int each) { return normalised(moved, each) * gamma[each] * dy[table.At(row, each)]; });
    };
    result[at] = (loss(1e-5) - loss(-1e-5)) / 2e-5;
    result[kSecond + at] = normalised(row_of(row), column);
    result[kThird + column] += result[kSecond + at] * dy[at];
    result[kFourth + column] += dy[at];
  });
  bench.Compare<float>("LayerNormGrad", kClose);
}

/// Steps over the pieces of a row and a merge must give the row's moments.
inline void TryWelford(Bench& bench, bool has_counts) {
  const uint32_t length = bench.Between(0, 1) == 0 ? 16 * bench.Between(2, 6) : bench.Between(17, 100);
  const uint32_t steps = (length + 15) / 16;
  const uint32_t head = length - (16 * (steps - 1));
  FillAll(bench, -2, 3);
  for (uint32_t index = 0; index < 16; ++index) bench.Model<int32_t>(2)[index] = index < head ? steps : steps - 1;
  bench.Upload();
  const auto parts = bench.Tensor<float>(kRegions + 1);
  Duplicate(parts, 0, 64);
  static constexpr WelfordUpdateConfig kKeepsRest = {true};
  for (uint32_t step = 0; step < steps; ++step) {
    const auto from = parts[step % 2 * 32];
    const auto to = parts[(step + 1) % 2 * 32];
    WelfordUpdate<float, float, false, kKeepsRest>(to, to[16], from, from[16], bench.Tensor<float>(1)[step * 16],
                                                   {1, 16, step + 1 < steps ? 16 : head, 1.0F / (step + 1)});
  }
  const auto out = bench.Tensor<float>(0);
  const auto last = parts[steps % 2 * 32];
  const WelfordFinalizePara para = {steps, 16, steps, head, steps - 1, 16 - head, 1.0F / 16, 1.0F / length};
  has_counts ? WelfordFinalize(out, out[8], last, last[16], bench.Tensor<int32_t>(2), para)
             : WelfordFinalize(out, out[8], last, last[16], ScratchOf(bench), para);
  const float* x = bench.Model<float>(1);
  const double mean = SumOver(length, [&](int index) { return x[index]; }) / length;
  bench.Model<float>(0)[0] = mean;
  bench.Model<float>(0)[8] = SumOver(length, [&](int index) { return std::pow(x[index] - mean, 2); }) / length;
  bench.Compare<float>("Welford", kClose);
}

inline void TryStatistics(Bench& bench) {
  TrySoftmax<Variant::kPlain, true>(bench);
  TrySoftmax<Variant::kLog>(bench);
  TrySoftmax<Variant::kSimple>(bench);
  TrySoftmax<Variant::kFlash>(bench);
  TrySoftmax<Variant::kFlashV2>(bench);
  TrySoftmax<Variant::kFlashV2, true>(bench);
  TrySoftmax<Variant::kFlashV2Singles>(bench);
  TryShiftedSoftmax(bench);
  TryAdjustment(bench);
  TryNorm<Norm::kBatch>(bench);
  TryNorm<Norm::kGroup>(bench);
  TryNorm<Norm::kDeep>(bench);
  TryNorm<Norm::kOfRows>(bench);
  TryNorm<Norm::kKnown>(bench);
  TryNormGradient(bench);
  for (const bool is_other_form : {false, true}) {
    TrySoftmaxGradient(bench, is_other_form);
    TryWelford(bench, is_other_form);
  }
}

#endif
