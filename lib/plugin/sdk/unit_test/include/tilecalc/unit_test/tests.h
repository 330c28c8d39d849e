#ifndef TILECALC_UNIT_TEST_TESTS_H_
#define TILECALC_UNIT_TEST_TESTS_H_

// GoogleTest's way to declare tests, as far as tiling tests use it.

// Tests use these headers without including them.
#include <unistd.h>

#include <any>
#include <cfloat>
#include <climits>
#include <fstream>
#include <iomanip>
#include <optional>
#include <tuple>

#include "tilecalc/core.h"
#include "tilecalc/unit_test/assertions.h"

// Tests hand over compile infos that they have not initialised, and those bytes go into a case.
#if !defined(__clang__) && __GNUC__ >= 12
#pragma GCC optimize("trivial-auto-var-init=zero")
#endif

namespace testing {

using Message = tilecalc_test::Sink;

class Test {
 public:
  Test() = default;
  Test(const Test&) = delete;
  Test& operator=(const Test&) = delete;
  virtual ~Test() = default;

  static void SetUpTestCase() {}
  static void SetUpTestSuite() {}
  static void TearDownTestCase() {}
  static void TearDownTestSuite() {}
  static bool HasFailure() { return false; }
  static bool HasFatalFailure() { return false; }

  virtual void TestBody() = 0;

  /// Each test has a process of its own, so nothing needs to be torn down.
  void RunInTilecalc() {
    SetUp();
    TestBody();
  }

 protected:
  virtual void SetUp() {}
  virtual void TearDown() {}
};

template <class T>
class WithParamInterface {
 public:
  using ParamType = T;

  static const T& GetParam() { return *tilecalc_parameter; }

  static inline const T* tilecalc_parameter = nullptr;
};

template <class T>
class TestWithParam : public Test, public WithParamInterface<T> {};

template <class T>
struct TestParamInfo {
  T param;
  size_t index;
};

template <class Items>
auto ValuesIn(const Items& items) {
  return std::vector<std::decay_t<decltype(*std::begin(items))>>(std::begin(items), std::end(items));
}

template <class First, class... Rest>
auto Values(const First& first, const Rest&... rest) {
  using Item = std::decay_t<const First>;
  return std::vector<Item>{first, static_cast<Item>(rest)...};
}

inline void InitGoogleTest(int* /*count*/, char** /*arguments*/) {}

}  // namespace testing

namespace tilecalc_test {

using TestBody = void (*)();

/// Runs `body` in a process of its own, unless the test is disabled.
void RunTest(const std::string& name, const char* site, TestBody body);

/// Notes a function that calls `RunTest`, for when the program starts.
bool AddTests(std::function<void()> run);

int RunAllTests();

template <class T>
void RunBody() {
  T::SetUpTestCase();
  T::SetUpTestSuite();
  T().RunInTilecalc();
}

bool AddTest(const char* name, const char* site, TestBody body);

/// Holds the `TEST_P`s of one suite.
template <class Suite>
struct Patterns {
  struct Pattern {
    const char* name;
    const char* site;
    TestBody body;
  };

  static std::vector<Pattern>& All() {
    static std::vector<Pattern> all;
    return all;
  }
};

struct ByIndex {
  template <class Info>
  std::string operator()(const Info& info) const {
    return std::to_string(info.index);
  }
};

template <class Suite, class Items, class Namer = ByIndex>
void RunPatterns(const std::string& prefix, const Items& items, Namer name_of = {}) {
  size_t index = 0;
  for (const auto& item : items) {
    const testing::TestParamInfo<typename Suite::ParamType> info{item, index++};
    Suite::tilecalc_parameter = &info.param;
    for (const auto& [name, site, body] : Patterns<Suite>::All()) {
      RunTest((prefix.empty() ? "" : prefix + '/') + name + '/' + name_of(info), site, body);
    }
  }
  Suite::tilecalc_parameter = nullptr;
}

}  // namespace tilecalc_test

#define TILECALC_TEST(Class, Base, ...)                             \
  class Class : public Base {                                       \
   public:                                                          \
    using Base::SetUpTestCase;                                      \
    using Base::SetUpTestSuite;                                     \
    void TestBody() override;                                       \
  };                                                                \
  [[maybe_unused]] static const bool Class##_added = (__VA_ARGS__); \
  void Class::TestBody()

#define TILECALC_PLAIN_TEST(Class, Base, name) \
  TILECALC_TEST(Class, Base, ::tilecalc_test::AddTest(name, TILECALC_SITE, &::tilecalc_test::RunBody<Class>))

#define TEST(Suite, name) TILECALC_PLAIN_TEST(Suite##_##name##_Test, ::testing::Test, #Suite "." #name)
#define TEST_F(Suite, name) TILECALC_PLAIN_TEST(Suite##_##name##_Test, Suite, #Suite "." #name)
#define TEST_P(Suite, name)                                                                               \
  TILECALC_TEST(Suite##_##name##_Test, Suite,                                                             \
                ::tilecalc_test::Patterns<Suite>::All().push_back(                                        \
                    {#Suite "." #name, TILECALC_SITE, &::tilecalc_test::RunBody<Suite##_##name##_Test>}), \
                true)

#define INSTANTIATE_TEST_SUITE_P(prefix, Suite, ...)        \
  [[maybe_unused]] static const bool TILECALC_UNIQUE_NAME = \
      ::tilecalc_test::AddTests([] { ::tilecalc_test::RunPatterns<Suite>(#prefix, __VA_ARGS__); })
#define INSTANTIATE_TEST_CASE_P INSTANTIATE_TEST_SUITE_P
#define GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Suite) static_assert(true)

#define RUN_ALL_TESTS() ::tilecalc_test::RunAllTests()

// CANN compiles its tests without access control. The standard headers that this would break are included above.
#ifndef TILECALC_KEEPS_ACCESS_CONTROL
#define private public
#define protected public
#endif

#endif
