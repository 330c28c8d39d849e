#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {

TEST_CASE("the high-level library agrees with scalar models, on both chips") {
  const Sandbox sandbox;
  for (const std::string_view part : {"Ascend910B1", "Ascend950"}) {
    CAPTURE(part);
    const auto printed = [&](std::string_view settings) {
      return sandbox.output_of(
          fmt::format("tilecalc run Library x=0 blocks=1 trial=all {} -p {} --timeout 300 --plugin "
                      "$SOURCE/test/sim/kernels/library --json |"
                      "jq -r 'if .run.passed then .run.printed[] else .run.problems[].message end'",
                      settings, part));
    };
    const std::string right = printed("seed=1");
    const int64_t trials = parse_integer(right.substr(0, right.find(' '))).value_or(0);
    CHECK(right == fmt::format("{} trials\n", trials));
    CHECK(trials > 150);
    CHECK(printed("seed=2") == right);
    CHECK(std::ssize(lines_of(printed("faulty=true"))) == trials + 1);
  }
}

}  // namespace tilecalc::test
