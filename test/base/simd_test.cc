#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/simd/lanes.h"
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

}  // namespace

}  // namespace tilecalc::test
