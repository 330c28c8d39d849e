#ifndef CALCULATION_H_
#define CALCULATION_H_

#include <algorithm>

#include "register_bench.h"

/// `call(dst, left, right, mask)` must do to each active element what `formula(left, right, dst)` does.
template <class T, const Reg::RegTrait& kTrait, class Call, class Formula>
void TryFormula(Bench& bench, const char* name, Call call, Formula formula, bool merges = false) {
  for (int region = 0; region < 3; ++region) bench.Fill<T>(region, std::is_unsigned_v<T> ? 1 : -90, 90);
  if constexpr (sizeof(T) == 8) FillBytes(bench, 1);
  Try(
      bench, name,
      [&](const MaskReg& mask) {
        auto results = Loaded<T, kTrait>(bench, 0);
        call(results, Loaded<T, kTrait>(bench, 1), Loaded<T, kTrait>(bench, 2), mask);
        Keep(bench, results);
      },
      [&] {
        for (int lane = 0; lane < kLanes<T> * kTrait.REG_NUM; ++lane) {
          T& result = bench.Model<T>(0)[lane];
          const auto value = static_cast<T>(formula(bench.Model<T>(1)[lane], bench.Model<T>(2)[lane], result));
          const T inactive = merges ? result : T(0);
          result = IsActive(bench, lane * sizeof(T) / kTrait.REG_NUM) ? value : inactive;
        }
      });
}

#define FORMULA(call, formula, ...)                                                                                    \
  TryFormula<T, kTrait>(                                                                                               \
      bench, #call,                                                                                                    \
      []([[maybe_unused]] auto& d, [[maybe_unused]] const auto& a, [[maybe_unused]] const auto& b, const MaskReg& m) { \
        call;                                                                                                          \
      },                                                                                                               \
      []([[maybe_unused]] T x, [[maybe_unused]] T y, [[maybe_unused]] T z) { return formula; }, ##__VA_ARGS__)

template <class T, const Reg::RegTrait& kTrait = Reg::RegTraitNumOne>
void TryArithmetic(Bench& bench) {
  FORMULA(Reg::Add(d, a, b, m), x + y);
  FORMULA((Reg::Sub<T, Reg::MaskMergeMode::MERGING>(d, a, b, m)), x - y, true);
  FORMULA(Reg::Muls(d, a, 3, m), x * 3);
  FORMULA(Reg::Max(d, a, b, m), x > y ? x : y);
  FORMULA(Reg::Duplicate(d, 7, m), 7);
  FORMULA(Reg::Move(d, a, m), x, true);
  FORMULA(MaskReg less; (Reg::Compare<T, CMPMODE::LT>(less, a, b, m)); Reg::Select(d, a, b, less);
          Reg::Muls(d, d, 1, m), x < y ? x : y);
  if constexpr (std::is_integral_v<T>) {
    FORMULA(Reg::Xor(d, a, b, m), x ^ y);
    FORMULA(Reg::ShiftRights(d, a, 3, m), x >> 3);
    FORMULA(Reg::Duplicate(d, 7); Reg::Div(d, a, d, m), x / 7);
  } else {
    FORMULA(Reg::MulAddDst(d, a, b, m), std::fma(float{x}, float{y}, float{z}));
    FORMULA(Reg::MulDstAdd(d, a, b, m), std::fma(float{x}, float{z}, float{y}));
    FORMULA(Reg::AbsSub(d, a, b, m), std::abs(float{x} - float{y}));
    FORMULA((Reg::Truncate<T, RoundMode::CAST_FLOOR>(d, a, m)), std::floor(float{x}));
  }
}

/// Two registers of 32 bits add as one of 64, and a product has two halves.
inline void TryCarries(Bench& bench) {
  FillBytes(bench, 1);
  FillBytes(bench, 2);
  Try(
      bench, "carries",
      [&](const MaskReg& /*mask*/) {
        const MaskReg all = Reg::CreateMask<uint32_t>();
        RegTensor<uint32_t> left[2];
        RegTensor<uint32_t> right[2];
        RegTensor<uint32_t> results[2];
        Reg::LoadAlign<uint32_t, Reg::LoadDist::DIST_DINTLV_B32>(left[0], left[1], Place<uint32_t>(bench, 1));
        Reg::LoadAlign<uint32_t, Reg::LoadDist::DIST_DINTLV_B32>(right[0], right[1], Place<uint32_t>(bench, 2));
        const auto keep = [&](int position) {
          Reg::StoreAlign<uint32_t, Reg::StoreDist::DIST_INTLV_B32>(Place<uint32_t>(bench, 0) + (position * 128),
                                                                    results[0], results[1], all);
        };
        MaskReg carry;
        Reg::Add(carry, results[0], left[0], right[0], all);
        Reg::AddC(carry, results[1], left[1], right[1], carry, all);
        keep(0);
        Reg::Sub(carry, results[0], left[0], right[0], all);
        Reg::SubC(carry, results[1], left[1], right[1], carry, all);
        keep(1);
        Reg::Mull(results[0], results[1], left[0], right[0], all);
        keep(2);
      },
      [&] {
        for (int lane = 0; lane < 64; ++lane) {
          const uint64_t left = bench.Model<uint64_t>(1)[lane];
          const uint64_t right = bench.Model<uint64_t>(2)[lane];
          bench.Model<uint64_t>(0)[lane] = left + right;
          bench.Model<uint64_t>(0)[64 + lane] = left - right;
          bench.Model<uint64_t>(0)[128 + lane] = (left & UINT32_MAX) * (right & UINT32_MAX);
        }
      });
}

// NOLINTBEGIN(modernize-avoid-c-style-cast): it takes the template's arguments for casts
template <int kPlace, RoundMode kRounding, Reg::SatMode kSaturation>
inline constexpr Reg::CastTrait kCast = {static_cast<Reg::RegLayout>(kPlace), kSaturation, Reg::MaskMergeMode::ZEROING,
                                         kRounding};
// NOLINTEND(modernize-avoid-c-style-cast)

template <class To, class From, int kPlace, RoundMode kRounding = RoundMode::UNKNOWN,
          Reg::SatMode kSaturation = Reg::SatMode::SAT, class Formula>
void TryCast(Bench& bench, double largest, Formula formula) {
  bench.Fill<From>(1, std::is_unsigned_v<From> ? 0 : -largest, largest);
  Try(
      bench, "Cast",
      [&](const MaskReg& mask) {
        RegTensor<To> results;
        Reg::Cast<To, From, kCast<kPlace, kRounding, kSaturation>>(results, Loaded<From>(bench, 1), mask);
        Keep(bench, results);
      },
      [&] {
        constexpr int kGroups = std::min(kLanes<To>, kLanes<From>);
        std::memset(bench.Model<uint8_t>(0), 0, 256);
        for (int group = 0; group < kGroups; ++group) {
          const int from = (group * kLanes<From> / kGroups) + (sizeof(From) < sizeof(To) ? kPlace : 0);
          const int to = (group * kLanes<To> / kGroups) + (sizeof(To) < sizeof(From) ? kPlace : 0);
          if (IsActive(bench, from * sizeof(From))) {
            bench.Model<To>(0)[to] = static_cast<To>(formula(static_cast<double>(bench.Model<From>(1)[from])));
          }
        }
      });
}

inline void TryCasts(Bench& bench) {
  const auto same = [](double value) { return value; };
  TryCast<float, half, 0>(bench, 1000, same);
  TryCast<float, bfloat16_t, 1>(bench, 1000, same);
  TryCast<half, float, 1, RoundMode::CAST_RINT>(bench, 1e5, same);
  TryCast<int32_t, int8_t, 3>(bench, 127, same);
  TryCast<int64_t, int32_t, 1>(bench, 1e9, same);
  TryCast<int32_t, float, 0, RoundMode::CAST_CEIL>(bench, 50, [](float value) { return std::ceil(value); });
  // A trait's saturation counts only once the core lets it.
  TryCast<uint8_t, int32_t, 2, RoundMode::UNKNOWN, Reg::SatMode::NO_SAT>(
      bench, 500, [](int value) { return std::clamp(value, 0, 255); });
  SetCtrlSpr<60, 60>(0);
  TryCast<uint8_t, int32_t, 2, RoundMode::UNKNOWN, Reg::SatMode::NO_SAT>(bench, 500, [](int value) { return value; });
  TryCast<int8_t, half, 0, RoundMode::CAST_TRUNC, Reg::SatMode::NO_SAT>(
      bench, 500, [](float value) { return static_cast<int>(value); });
  TryCast<half, float, 0, RoundMode::CAST_RINT>(bench, 1e5,
                                                [](float value) { return std::clamp(value, -65504.0F, 65504.0F); });
  TryCast<fp8_e4m3fn_t, float, 3, RoundMode::CAST_RINT>(bench, 900,
                                                        [](float value) { return std::clamp(value, -448.0F, 448.0F); });
  SetCtrlSpr<60, 60>(1);

  FillBytes(bench, 1);
  Try(
      bench, "Cast of 4 bits",
      [&](const MaskReg& /*mask*/) {
        RegTensor<int16_t> results;
        Reg::Cast<int16_t, int4x2_t, kCast<1, RoundMode::UNKNOWN, Reg::SatMode::UNKNOWN>>(
            results, Loaded<int4x2_t>(bench, 1), Reg::CreateMask<uint8_t>());
        Keep(bench, results);
      },
      [&] {
        for (int lane = 0; lane < 128; ++lane) {
          const int nibble = (bench.Model<uint8_t>(1)[(lane / 2 * 4) + 1] >> (lane % 2 * 4)) & 15;
          bench.Model<int16_t>(0)[lane] = static_cast<int16_t>(nibble < 8 ? nibble : nibble - 16);
        }
      });
}

/// The values are whole, so that their sums are exact in any order.
template <class T>
void TryReductions(Bench& bench) {
  constexpr int kOfBlock = 32 / sizeof(T);
  for (int lane = 0; lane < kLanes<T>; ++lane) bench.Model<T>(1)[lane] = static_cast<T>(bench.Between(-15, 15));
  Try(
      bench, "reductions",
      [&](const MaskReg& mask) {
        RegTensor<T> results;
        Reg::Reduce<ReduceType::MIN>(results, Loaded<T>(bench, 1), mask);
        Keep(bench, results, 0);
        Reg::ReduceSum(results, Loaded<T>(bench, 1), mask);
        Keep(bench, results, 1);
        Reg::ReduceDataBlock<ReduceType::SUM>(results, Loaded<T>(bench, 1), mask);
        Keep(bench, results, 2);
      },
      [&] {
        T* results = bench.Model<T>(0);
        std::memset(static_cast<void*>(results), 0, size_t{3} * 256);
        results[0] = 99;
        for (int lane = 0; lane < kLanes<T>; ++lane) {
          const T value = bench.Model<T>(1)[lane];
          if (!IsActive(bench, lane * sizeof(T))) continue;
          if (value < results[0]) {
            results[0] = value;
            bench.Model<uint8_t>(0)[sizeof(T)] = lane;
          }
          results[kLanes<T>] += value;
          results[(2 * kLanes<T>)+(lane / kOfBlock)] += value;
        }
      });
}

#endif
