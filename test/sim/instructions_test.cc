#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

/// Runs a kernel of `test/sim/kernels/` that compares instructions with its own scalar models. It prints a line for
/// each trial that differs, and then the number of trials. With `faulty=true`, every trial must differ.
void check_against_models(const Sandbox& sandbox, std::string_view op, std::string_view folder, std::string_view words,
                          int64_t trials_to_exceed) {
  CAPTURE(words);
  const auto printed = [&](std::string_view settings) {
    return sandbox.output_of(
        fmt::format("tilecalc run {} x=0 blocks=1 {} {} --timeout 300 --plugin $SOURCE/test/sim/kernels/{} --json |"
                    "jq -r 'if .run.passed then .run.printed[] else .run.problems[].message end'",
                    op, settings, words, folder));
  };
  const std::string right = printed("seed=1");
  const int64_t trials = parse_integer(right.substr(0, right.find(' '))).value_or(0);
  CHECK(right == fmt::format("{} trials\n", trials));
  CHECK(trials > trials_to_exceed);
  CHECK(printed("seed=2") == right);
  CHECK(std::ssize(lines_of(printed("faulty=true"))) == trials + 1);
}

}  // namespace

TEST_CASE("each instruction agrees with a scalar model, under random masks and strides") {
  const Sandbox sandbox;
  for (const std::string_view family : {"arithmetic", "casts", "reductions", "movement", "library"}) {
    check_against_models(sandbox, "Instructions", "instructions", fmt::format("trial={}", family), 200);
  }
}

TEST_CASE("the high-level library agrees with scalar models, on both chips") {
  const Sandbox sandbox;
  check_against_models(sandbox, "Library", "library", "trial=all -p Ascend910B1", 150);
  check_against_models(sandbox, "Library", "library", "trial=all -p Ascend950", 150);
}

TEST_CASE("the 950's instructions agree with scalar models") {
  check_against_models(Sandbox(), "Vector950", "vector_950", "trial=all -p Ascend950", 500);
}

}  // namespace tilecalc::test
