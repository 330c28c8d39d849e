#include "lib/sim/instructions/small_floats.h"

#include <cmath>
#include <set>

#include "test/support/catch.h"

namespace tilecalc::sim {

using enum Type;

TEST_CASE("the small floats have the values that their definitions give") {
  CHECK(small_float_value(kFloat8E4m3, 0x81) == -0x1p-9F);
  CHECK(small_float_value(kFloat8E4m3, 0x7E) == 448);
  CHECK(std::isnan(small_float_value(kFloat8E4m3, 0xFF)));
  CHECK(small_float_value(kFloat8E5m2, 0x7B) == 57344);
  CHECK(small_float_value(kFloat8E5m2, 0xFC) == -INFINITY);
  CHECK(std::isnan(small_float_value(kFloat8E5m2, 0x7D)));
  CHECK(small_float_value(kFloat8E8m0, 0) == 0x1p-127F);
  CHECK(small_float_value(kFloat8E8m0, 130) == 8);
  CHECK(small_float_value(kFloat4E2m1, 0xF) == -6);
  CHECK(small_float_value(kFloat4E2m1, 1) == 0.5F);
  CHECK(small_float_value(kFloat4E1m2, 7) == 1.75F);
  CHECK(small_float_value(kHifloat8, 0b0'01'01'110) == 14);
  CHECK(small_float_value(kHifloat8, 0b0'0001'100) == 1.5F);
  CHECK(small_float_value(kHifloat8, 0b0'001'0'000) == 2);
  CHECK(small_float_value(kHifloat8, 0b1'001'1'000) == -0.5F);
  CHECK(small_float_value(kHifloat8, 0b0'10'110'01) == 1.25F / 64);
  CHECK(small_float_value(kHifloat8, 1) == 0x1p-22F);
  CHECK(small_float_value(kHifloat8, 0x6F) == INFINITY);
  CHECK(std::isnan(small_float_value(kHifloat8, 0x80)));
  CHECK(highest_small_float(kHifloat8) == 32768);
  CHECK(highest_small_float(kFloat8E4m3) == 448);
  CHECK(highest_small_float(kFloat4E2m1) == 6);
}

TEST_CASE("a float rounds to one of its two neighbours in a small type") {
  for (const Type type : {kHifloat8, kFloat8E4m3, kFloat8E5m2, kFloat4E2m1, kFloat4E1m2}) {
    CAPTURE(static_cast<int>(type));
    std::set<float> values;
    for (int bits = 0; bits < (type >= kFloat4E2m1 ? 16 : 256); ++bits) {
      const float value = small_float_value(type, bits);
      if (!std::isnan(value)) REQUIRE(int{small_float_bits(type, value, Rounding::kToZero)} == bits);
      if (std::isfinite(value)) values.insert(value);
    }
    const auto rounded = [&](float value, Rounding rounding) {
      return small_float_value(type, small_float_bits(type, value, rounding));
    };
    for (auto low = values.begin(), high = std::next(low); high != values.end(); ++low, ++high) {
      const float middle = (*low + *high) / 2;
      REQUIRE(rounded(middle, Rounding::kDown) == *low);
      REQUIRE(rounded(middle, Rounding::kUp) == *high);
      REQUIRE(rounded(middle, Rounding::kNearestAway) == (middle < 0 ? *low : *high));
      REQUIRE(rounded(std::nextafter(middle, *low), Rounding::kNearestEven) == *low);
      REQUIRE(rounded(std::nextafter(middle, *high), Rounding::kNearestEven) == *high);
    }
  }
  CHECK(small_float_bits(kFloat4E2m1, 2.5F, Rounding::kNearestEven) == 4);
  CHECK(small_float_bits(kFloat4E2m1, -100, Rounding::kNearestEven) == 0xF);
  CHECK(small_float_bits(kFloat8E4m3, 464, Rounding::kNearestEven) == 0x7E);
  CHECK(small_float_bits(kFloat8E4m3, 465, Rounding::kNearestEven) == 0x7F);
  CHECK(small_float_bits(kFloat8E5m2, 61440, Rounding::kNearestEven) == 0x7C);
  CHECK(small_float_bits(kHifloat8, -0.0F, Rounding::kNearestAway) == 0);
}

}  // namespace tilecalc::sim
