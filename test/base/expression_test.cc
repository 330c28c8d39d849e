#include "lib/base/expression/expression.h"

#include "lib/base/error.h"
#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

/// Gives the value as JSON, or the error.
std::string value_of(std::string_view text) {
  static const json::Value names =
      json::parse(R"({"a": 7, "key": 18446744073709551615, "name": "x y", "flag": true, "shape": [3, 4]})");
  try {
    const Expression expression(text);
    return json::to_line(expression.evaluate([&](size_t name) {
      const json::Value* value = names.find_path(expression.names()[name]);
      return value != nullptr ? *value : json::Value();
    }));
  } catch (const Error& error) {
    return error.what();
  }
}

TEST_CASE("an expression has the value that C would give it, exactly") {
  const auto [text, value] = GENERATE(table<std::string, std::string>({
      {"1 + 2 * 3 - 8 / 3", "5"},
      {"-a / 2", "-3"},
      {"-a % 2", "-1"},
      {"a / 2.0", "3.5"},
      {"10 - 3 - 2", "5"},
      {"9007199254740993 - 9007199254740992", "1"},
      {"9007199254740993 == 9007199254740992.0", "false"},
      {"-9223372036854775808", "-9223372036854775808"},
      {"key % 10", "5"},
      {"key > -1", "true"},
      {"ceil_div(a, 2) + ceil_div(-a, 2)", "1"},
      {"align_up(a, 16) + min(a, 9, 3) + max(a, 1)", "26"},
      {"192KiB / 0x10", "12288"},
      {"1e-3 < 0.01", "true"},
      {R"(name == "x y" && name != 'x')", "true"},
      {"flag + 1", "2"},
      {"!(a < 3) && a <= 7 || 1 / 0 > 0", "true"},
      {"a > 9 && 1 / 0 > 0", "false"},
      {"shape[1] * shape.0", "12"},
      {"absent > 0", "null"},
      {"absent > 0 || a == 7", "true"},
      {"absent > 0 && a == 7", "null"},
  }));
  CAPTURE(text);
  CHECK(value_of(text) == value);
}

TEST_CASE("a wrong expression is an error that gives the cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"a / (a - 7)", "7 / 0 divides by zero"},
      {"a % 0", "divides by zero"},
      {"1.5 / 0", "divides by zero"},
      {"align_up(a, 0)", "align_up(7, 0) divides by zero"},
      {"9223372036854775807 + 1", "overflows 64 bits"},
      {"-9223372036854775808 / -1", "overflows 64 bits"},
      {"key * key", "overflows 64 bits"},
      {"1e308 * 10", "overflows"},
      {"18446744073709551616", "is not a number that fits 64 bits"},
      {"1 < a < 9", "comparisons do not chain"},
      {"a = 7", "to compare, write =="},
      {"a > 1 and a < 9", "write &&"},
      {"celi_div(a, 2)", "the nearest is 'ceil_div'"},
      {"name > 3", "is a text, and a number is needed"},
      {"shape > 3", "shape is a list"},
      {"(a", "ends where ')' should follow"},
      {"name == 'x", "at column 9: the quote is not closed"},
      {"", "the expression ends"},
      {std::string(65, '(') + "1" + std::string(65, ')'), "deeper than the limit of 64"},
      {std::string(4000, '!') + "1", "deeper than the limit of 64"},
      {std::string(4097, '1'), "longer than the limit of 4096"},
  }));
  CAPTURE(text);
  CHECK_THAT(value_of(text), has_text(message));
}

TEST_CASE("integer arithmetic agrees with the compiler's, or reports its overflow") {
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const int64_t left = random.extent(INT64_MAX / 2) * random.one_of({-2, -1, 1, 2});
    const int64_t right = random.extent(INT64_MAX / 2) * random.one_of({-2, -1, 1, 2});
    const auto ours = [&](char symbol) { return value_of(fmt::format("{} {} {}", left, symbol, right)); };
    int64_t exact = 0;
    const auto agrees = [&](char symbol, bool overflows) {
      return overflows ? ours(symbol).ends_with("overflows 64 bits") : ours(symbol) == std::to_string(exact);
    };
    CAPTURE(left, right);
    REQUIRE(agrees('+', __builtin_add_overflow(left, right, &exact)));
    REQUIRE(agrees('-', __builtin_sub_overflow(left, right, &exact)));
    REQUIRE(agrees('*', __builtin_mul_overflow(left, right, &exact)));
    REQUIRE(ours('/') == std::to_string(left / right));
    REQUIRE(ours('%') == std::to_string(left % right));
  }
}

}  // namespace
}  // namespace tilecalc::test
