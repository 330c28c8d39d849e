#include "lib/base/format.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/marks.h"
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

TEST_CASE("each fault of a vector function is found on its line, and its near miss has none") {
  const Sandbox sandbox;
  std::string expected;
  std::string clean;
  for (const auto& [trial, finding] : kPlanted) {
    expected += fmt::format("{} {}\n", finding, line_marked("faults_950/op_kernel/faults950.cpp", trial));
    clean += "null null null\n";
  }
  CHECK(first_problems(sandbox, "faulty=true") == expected);
  CHECK(first_problems(sandbox, "faulty=false --no-auto-sync") == clean);
}

TEST_CASE("a kernel that starts the 950's threads is told that it needs SIMT") {
  const Outcome outcome = Sandbox().run(fmt::format("tilecalc run {} trial=threads", kFaults));
  CHECK_THAT(outcome.err, has_text("the kernel needs SIMT"));
}

}  // namespace tilecalc::test
