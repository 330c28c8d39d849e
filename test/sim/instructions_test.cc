#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {

TEST_CASE("each instruction agrees with a scalar model, under random masks and strides") {
  const Sandbox sandbox;
  for (const std::string_view family : {"arithmetic", "casts", "reductions", "movement", "library"}) {
    CAPTURE(family);
    const auto printed = [&](std::string_view settings) {
      return sandbox.output_of(
          fmt::format("tilecalc run Instructions x=0 blocks=1 trial={} {} --timeout 300 --plugin "
                      "$SOURCE/test/sim/kernels/instructions --json |"
                      "jq -r 'if .run.passed then .run.printed[] else .run.problems[].message end'",
                      family, settings));
    };
    const std::string right = printed("seed=1");
    const int64_t trials = parse_integer(right.substr(0, right.find(' '))).value_or(0);
    CHECK(right == fmt::format("{} trials\n", trials));
    CHECK(trials > 200);
    CHECK(printed("seed=2") == right);
    CHECK(std::ssize(lines_of(printed("faulty=true"))) == trials + 1);
  }
}

}  // namespace tilecalc::test
