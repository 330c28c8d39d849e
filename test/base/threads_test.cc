#include "lib/base/system/threads.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "test/support/catch.h"

namespace tilecalc::test {
namespace {

TEST_CASE("loops that follow each other do every task once, before they return") {
  Threads threads(GENERATE(2, 7));
  int64_t wrong = 0;
  for (int64_t loop = 0; loop < 2000; ++loop) {
    std::vector<int> visits(loop % 9);
    threads.for_each(std::ssize(visits), [&](int64_t index) { ++visits[index]; });
    wrong += std::ranges::count_if(visits, [](int count) { return count != 1; });
  }
  CHECK(wrong == 0);
}

TEST_CASE("a loop throws what any of its tasks throws") {
  Threads threads(3);
  for (int64_t faulty = 0; faulty < 50; ++faulty) {
    const auto task = [&](int64_t index) {
      if (index == faulty) throw std::range_error("faulty");
    };
    CHECK_THROWS_AS(threads.for_each(50, task), std::range_error);
  }
}

}  // namespace
}  // namespace tilecalc::test
