#ifndef TILECALC_UNIT_TEST_ASSERTIONS_H_
#define TILECALC_UNIT_TEST_ASSERTIONS_H_

// GoogleTest's assertions. They judge nothing and never end a test: they only tell the runtime what was compared.

#include <cmath>
#include <cstdint>
#include <cstring>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tilecalc/support.h"

namespace tilecalc_test {

enum class Relation : char {
  kEqual,    // of two values that have a text
  kOrder,    // any other comparison of two such values
  kPointer,  // a check of a pointer, which says nothing about a tiling
  kOpaque,   // only the outcome is known
  kFailure,  // the test has got where it should not be
};

/// `site` is "FILE:LINE". A value's text has its integers in decimal, and a float counts as the integer of its bits.
void Observe(const char* site, Relation relation, bool holds, const std::string& left = {},
             const std::string& right = {});

template <class T>
inline constexpr bool kIsInteger = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
inline constexpr bool kHasText = kIsInteger<T> || std::is_convertible_v<T, std::string_view>;
template <class T>
inline constexpr bool kHasText<std::vector<T>> = kIsInteger<T>;

template <class T>
std::string TextOf(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return std::to_string(static_cast<int64_t>(value));
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(+value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return std::string(value);
  } else {
    std::string text;
    for (const auto& item : value) text += TextOf<typename T::value_type>(item) + ' ';
    return text;
  }
}

std::string BitsText(float number);
std::string BitsText(double number);

template <class T>
inline constexpr bool kIsPointer = std::is_pointer_v<T> || std::is_null_pointer_v<T>;

template <class Left, class Right>
void ObservePair(const char* site, Relation relation, bool holds, const Left& left, const Right& right) {
  if constexpr (kIsPointer<Left> || kIsPointer<Right>) {
    constexpr bool kIsText = std::is_same_v<Left, std::string> || std::is_same_v<Right, std::string>;
    if constexpr (kIsText) {
      Observe(site, relation, holds, left, right);
    } else {
      Observe(site, Relation::kPointer, holds);
    }
  } else if constexpr (kHasText<Left> && kHasText<Right>) {
    Observe(site, relation, holds, TextOf(left), TextOf(right));
  } else if constexpr (std::is_arithmetic_v<Left> && std::is_arithmetic_v<Right>) {
    using Real = std::conditional_t<std::is_same_v<Left, float> || std::is_same_v<Right, float>, float, double>;
    Observe(site, relation, holds, BitsText(static_cast<Real>(left)), BitsText(static_cast<Real>(right)));
  } else {
    Observe(site, Relation::kOpaque, holds);
  }
}

#define TILECALC_COMPARISON(Name, relation, sign)                        \
  template <class Left, class Right>                                     \
  void Name(const char* site, const Left& left, const Right& right) {    \
    ObservePair(site, Relation::relation, left sign right, left, right); \
  }
TILECALC_COMPARISON(Equal, kEqual, ==)
TILECALC_COMPARISON(Unequal, kOrder, !=)
TILECALC_COMPARISON(Less, kOrder, <)
TILECALC_COMPARISON(AtMost, kOrder, <=)
TILECALC_COMPARISON(Greater, kOrder, >)
TILECALC_COMPARISON(AtLeast, kOrder, >=)

inline void Truth(const char* site, bool holds) { Observe(site, Relation::kOpaque, holds); }
inline void Near(const char* site, double left, double right, double error) {
  Truth(site, std::abs(left - right) <= error);
}

/// Takes the message that may follow an assertion.
struct Sink {
  template <class T>
  const Sink& operator<<(const T& /*part*/) const {
    return *this;
  }
  const Sink& operator<<(std::ostream& (* /*manipulator*/)(std::ostream&)) const { return *this; }
};

/// Lets a `return` statement end in a message.
struct Leave {
  void operator&(const Sink& /*message*/) const {}
};

}  // namespace tilecalc_test

#define TILECALC_QUOTE_VALUE(macro) TILECALC_QUOTE(macro)
#define TILECALC_SITE __FILE__ ":" TILECALC_QUOTE_VALUE(__LINE__)

// The section lists every assertion, so that the runtime can name those which no test has reached.
#define TILECALC_ASSERT(function, ...)                                                        \
  for (__extension__({                                                                        \
         asm(".pushsection tilecalc_sites,\"a\"\n.asciz \"" TILECALC_SITE "\"\n.popsection"); \
         ::tilecalc_test::function(TILECALC_SITE, __VA_ARGS__);                               \
       });                                                                                    \
       false;)                                                                                \
  ::tilecalc_test::Sink()

#define EXPECT_EQ(...) TILECALC_ASSERT(Equal, __VA_ARGS__)
#define EXPECT_NE(...) TILECALC_ASSERT(Unequal, __VA_ARGS__)
#define EXPECT_LT(...) TILECALC_ASSERT(Less, __VA_ARGS__)
#define EXPECT_LE(...) TILECALC_ASSERT(AtMost, __VA_ARGS__)
#define EXPECT_GT(...) TILECALC_ASSERT(Greater, __VA_ARGS__)
#define EXPECT_GE(...) TILECALC_ASSERT(AtLeast, __VA_ARGS__)
#define EXPECT_TRUE(...) TILECALC_ASSERT(Truth, static_cast<bool>(__VA_ARGS__))
#define EXPECT_FALSE(...) TILECALC_ASSERT(Truth, !(__VA_ARGS__))
#define EXPECT_NEAR(...) TILECALC_ASSERT(Near, __VA_ARGS__)
#define EXPECT_FLOAT_EQ(left, right) EXPECT_EQ(static_cast<float>(left), static_cast<float>(right))
#define EXPECT_DOUBLE_EQ(left, right) EXPECT_EQ(static_cast<double>(left), static_cast<double>(right))
#define EXPECT_STREQ(left, right) EXPECT_EQ(std::string(left), std::string(right))
#define EXPECT_STRNE(left, right) EXPECT_NE(std::string(left), std::string(right))
#define EXPECT_THAT(value, ...) EXPECT_TRUE((static_cast<void>(value), false))  // no matcher is understood
#define EXPECT_NO_THROW(...) \
  for (__extension__({ __VA_ARGS__; }); false;) ::tilecalc_test::Sink()
#define EXPECT_NO_FATAL_FAILURE EXPECT_NO_THROW

#define ASSERT_EQ EXPECT_EQ
#define ASSERT_NE EXPECT_NE
#define ASSERT_LT EXPECT_LT
#define ASSERT_LE EXPECT_LE
#define ASSERT_GT EXPECT_GT
#define ASSERT_GE EXPECT_GE
#define ASSERT_TRUE EXPECT_TRUE
#define ASSERT_FALSE EXPECT_FALSE
#define ASSERT_NEAR EXPECT_NEAR
#define ASSERT_FLOAT_EQ EXPECT_FLOAT_EQ
#define ASSERT_DOUBLE_EQ EXPECT_DOUBLE_EQ
#define ASSERT_STREQ EXPECT_STREQ
#define ASSERT_STRNE EXPECT_STRNE
#define ASSERT_THAT EXPECT_THAT
#define ASSERT_NO_THROW EXPECT_NO_THROW
#define ASSERT_NO_FATAL_FAILURE EXPECT_NO_THROW

#define ADD_FAILURE() \
  (::tilecalc_test::Observe(TILECALC_SITE, ::tilecalc_test::Relation::kFailure, false), ::tilecalc_test::Sink())
#define FAIL() return ::tilecalc_test::Leave() & ADD_FAILURE()
#define GTEST_SKIP() return ::tilecalc_test::Leave() & ::tilecalc_test::Sink()
#define SUCCEED() ::tilecalc_test::Sink()
#define SCOPED_TRACE(...) static_cast<void>(0)

#endif
