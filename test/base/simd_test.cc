#include <sys/mman.h>
#include <unistd.h>

#include <numeric>

#include "lib/base/simd/copy.h"
#include "lib/base/simd/streaming.h"
#include "test/support/catch.h"

namespace tilecalc::test {
namespace {

TEMPLATE_TEST_CASE("widening reads no byte past its input", "", float, Eigen::half, Eigen::bfloat16) {
  const size_t page = getpagesize();
  auto* pages =
      static_cast<std::byte*>(mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  REQUIRE(mprotect(pages + page, page, PROT_NONE) == 0);
  for (const int64_t step : {1, 2, 3}) {
    for (int64_t count = 1; count < 4 * simd::kLanes; ++count) {
      TestType* source = reinterpret_cast<TestType*>(pages + page) - 1 - ((count - 1) * step);
      std::vector<float> expected(count);
      for (int64_t i = 0; i < count; ++i) source[i * step] = TestType(expected[i] = static_cast<float>(i + 1));
      std::vector<float> widened(count + simd::kLanes);
      simd::widen(source, step, count, widened.data());
      widened.resize(count);
      CHECK(widened == expected);
    }
  }
  munmap(pages, 2 * page);
}

TEMPLATE_TEST_CASE("a run is written whole and alone, wherever it starts and however it is stored", "", float,
                   Eigen::half, Eigen::bfloat16) {
  const Stores stores = GENERATE(Stores::kCached, Stores::kStreamed);
  std::array<float, 200> source{};
  std::iota(source.begin(), source.end(), 1.0F);
  for (int64_t first = 0; first < 33; ++first) {
    for (int64_t count = 1; count < 130; ++count) {
      std::vector<TestType> target(source.size(), TestType(0));
      std::vector<TestType> expected = target;
      for (int64_t i = 0; i < count; ++i) expected[first + i] = TestType(source[i]);
      simd::generate(&target[first], count, stores, [&](int64_t i) { return simd::load(&source[i]); });
      simd::finish(stores);
      REQUIRE((target == expected));
    }
  }
}

TEST_CASE("a copy to or from far memory keeps every bit, at any alignment") {
  const auto copy = GENERATE(&simd::copy_from_far, &simd::copy_to_far);
  std::vector<std::byte> source(400);
  for (size_t i = 0; i < source.size(); ++i) source[i] = static_cast<std::byte>(i % 3 == 0 ? 0xFF : i);
  for (int64_t first = 0; first < 65; ++first) {
    for (const int64_t bytes : {0, 1, 63, 64, 65, 200, 321}) {
      std::vector<std::byte> target(source.size());
      std::vector<std::byte> expected = target;
      std::copy_n(&source[1], bytes, &expected[first]);
      copy(&source[1], bytes, &target[first]);
      REQUIRE((target == expected));
    }
  }
}

}  // namespace
}  // namespace tilecalc::test
