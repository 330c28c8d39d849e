#include "test/fuzz/targets.h"
#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

void mutate(std::string& input, Random& random) {
  const size_t at = random.between(0, std::ssize(input));
  const size_t length = random.extent(12);
  switch (random.between(0, 4)) {
    case 0: input.erase(at, length); break;
    case 1: input.insert(at, input.substr(random.between(0, std::ssize(input)), length)); break;
    case 2:
      input.insert(at, random.one_of({"9223372036854775807", "4294967296", "0", "-", "\"", ",", "[", "\n"}));
      break;
    default: input.replace(at, 1, 1, static_cast<char>(random.between(0, 255)));
  }
}

TEST_CASE("every fuzz target takes its seeds, and answers or refuses their mutations") {
  for (const fuzz::Target& target : fuzz::targets()) {
    CAPTURE(target.name);
    Random random(1);
    int answered = 0;
    for (int round = 0; round < 1500; ++round) {
      std::string input = target.seeds[round % target.seeds.size()];
      for (int64_t count = random.extent(8); count > 0; --count) mutate(input, random);
      CAPTURE(printable(input));
      try {
        target.take(input);
        ++answered;
      } catch (const Error& error) {
        REQUIRE_FALSE(std::string_view(error.what()).empty());
      }
    }
    CHECK(answered > 10);
  }
}

}  // namespace
}  // namespace tilecalc::test
