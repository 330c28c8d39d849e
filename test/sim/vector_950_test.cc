#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

constexpr std::string_view kFaults =
    "Faults950 x=40 blocks=1 -p Ascend950 --plugin $SOURCE/test/sim/kernels/faults_950";

constexpr auto kPlanted = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"misaligned", "misaligned failure"},
    {"race", "pipe_race failure"},
    {"overrun", "buffer_overrun failure"},
    {"barrier", "pipe_race warning"},
    {"unprimed", "bad_argument failure"},
    {"far", "ub_overflow failure"},
    {"type", "unsupported_type failure"},
    {"masked", "pipe_race failure"},
    {"padding", "uninitialised failure"},
});

/// Gives the first problem of each trial.
std::string first_problems(const Sandbox& sandbox, std::string_view settings) {
  return sandbox
      .run(fmt::format(
          R"jq(tilecalc sweep {} --vary trial={} --run {} --json | jq -r '.run.problems | min_by(.line) | "\(.code) \(.severity) \(.line)"')jq",
          kFaults, join(kPlanted, ",", [](const auto& each) { return each.first; }), settings))
      .out;
}

}  // namespace

TEST_CASE("the 950's instructions agree with scalar models") {
  const Sandbox sandbox;
  const auto printed = [&](std::string_view settings) {
    return sandbox.output_of(
        fmt::format("tilecalc run Vector950 x=0 blocks=1 trial=all {} -p Ascend950 --timeout 300 --plugin "
                    "$SOURCE/test/sim/kernels/vector_950 --json |"
                    "jq -r 'if .run.passed then .run.printed[] else .run.problems[].message end'",
                    settings));
  };
  const std::string right = printed("seed=1");
  const int64_t trials = parse_integer(right.substr(0, right.find(' '))).value_or(0);
  CHECK(right == fmt::format("{} trials\n", trials));
  CHECK(trials > 500);
  CHECK(printed("seed=2") == right);
  CHECK(std::ssize(lines_of(printed("faulty=true"))) == trials + 1);
}

TEST_CASE("each fault of a vector function is found on its line, and its near miss has none") {
  const Sandbox sandbox;
  const std::string kernel = read_file(source_folder() / "test/sim/kernels/faults_950/op_kernel/faults950.cpp");
  std::string expected;
  std::string clean;
  for (const auto& [trial, finding] : kPlanted) {
    const std::string_view before = std::string_view(kernel).substr(0, kernel.find(fmt::format("@{}", trial)));
    expected += fmt::format("{} {}\n", finding, std::ranges::count(before, '\n') + 1);
    clean += "null null null\n";
  }
  CHECK(first_problems(sandbox, "faulty=true") == expected);
  CHECK(first_problems(sandbox, "faulty=false --no-auto-sync") == clean);
}

TEST_CASE("a kernel that starts the 950's threads is told that it needs SIMT") {
  const Outcome outcome = Sandbox().run(fmt::format("tilecalc run {} trial=threads", kFaults));
  CHECK_THAT(outcome.err, Catch::Contains("the kernel needs SIMT"));
}

}  // namespace tilecalc::test
